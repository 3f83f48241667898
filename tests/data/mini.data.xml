<?xml version="1.0" encoding="UTF-8" ?>
<corpus lang="en" source="mini">
<text id="d000">
<sentence id="d000.s000">
<wf lemma="we" pos="PRON">We</wf>
<instance id="d000.s000.t000" lemma="see" pos="VERB">saw</instance>
<instance id="d000.s000.t001" lemma="goose" pos="NOUN">geese</instance>
<wf lemma="on" pos="ADP">on</wf>
<wf lemma="the" pos="DET">the</wf>
<wf lemma="river" pos="NOUN">river</wf>
<wf lemma="&apos;s" pos="PRT">&apos;s</wf>
<instance id="d000.s000.t002" lemma="bank" pos="NOUN">bank</instance>
<wf lemma="." pos=".">.</wf>
</sentence>
<sentence id="d000.s001">
<wf lemma="the" pos="DET">The</wf>
<instance id="d000.s001.t000" lemma="bank" pos="NOUN">bank</instance>
<wf lemma="lend" pos="VERB">lent</wf>
<wf lemma="we" pos="PRON">us</wf>
<wf lemma="money" pos="NOUN">money</wf>
<wf lemma="for" pos="ADP">for</wf>
<wf lemma="``" pos=".">``</wf>
<instance id="d000.s001.t001" lemma="ice_cream" pos="NOUN">ice cream</instance>
<wf lemma="&apos;&apos;" pos=".">&apos;&apos;</wf>
<wf lemma="." pos=".">.</wf>
</sentence>
</text>
</corpus>
