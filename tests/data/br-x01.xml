<contextfile concordance="brown">
<context filename="br-x01" paras="yes">
<p pnum="1">
<s snum="1">
<wf cmd="done" rdf="person" pos="NNP" lemma="person" wnsn="1" lexsn="1:03:00::" pn="person">Mr._Banks</wf>
<wf cmd="done" pos="VBZ" ot="notag">has</wf>
<wf cmd="done" rdf="called_off" pos="VB" lemma="call_off" wnsn="1" lexsn="2:41:00::">called</wf>
<wf cmd="ignore" pos="PRP">it</wf>
<wf cmd="ignore" dc="-2" pos="RB">off</wf>
<punc>.</punc>
</s>
</p>
<p pnum="2">
<s snum="2">
<wf cmd="done" rdf="group" pos="NNP" lemma="group" wnsn="1" lexsn="1:03:00::" pn="group">Goose_Bank</wf>
<wf cmd="ignore" pos="MD">can</wf>
<wf cmd="tag" pos="RB">n't</wf>
<wf cmd="done" pos="VB" lemma="see" wnsn="0" lexsn="2:99:00::">see</wf>
<wf cmd="done" pos="JJ" lemma="overall" wnsn="1" lexsn="5:00:00:whole(a):00">over-all</wf>
<wf cmd="done" pos="NN" lemma="bank" wnsn="1;2" lexsn="1:17:01::;1:14:00::">banks</wf>
<punc>.</punc>
</s>
</p>
</context>
</contextfile>
