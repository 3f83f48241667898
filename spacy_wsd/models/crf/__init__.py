"""The tree CRF architectures: their units, their features and their builders."""
