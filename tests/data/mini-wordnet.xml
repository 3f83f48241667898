<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE LexicalResource SYSTEM "https://globalwordnet.github.io/schemas/WN-LMF-1.4.dtd">
<LexicalResource xmlns:dc="https://globalwordnet.github.io/schemas/dc/">
<Lexicon id="mini" label="A miniature wordnet for tests" language="en" email="none@example.org" license="MIT" version="1">
  <LexicalEntry id="mini-e0" index="place"><Lemma writtenForm="place" partOfSpeech="n"/>
    <Sense id="mini-e0-1" synset="mini-00000001-n" n="1" dc:identifier="place%1:15:00::"/>
  </LexicalEntry>
  <LexicalEntry id="mini-e1" index="bank"><Lemma writtenForm="bank" partOfSpeech="n"/>
    <Sense id="mini-e1-1" synset="mini-00000002-n" n="1" dc:identifier="bank%1:17:01::"/>
    <Sense id="mini-e1-2" synset="mini-00000003-n" n="2" dc:identifier="bank%1:14:00::"/>
  </LexicalEntry>
  <LexicalEntry id="mini-e2" index="lender"><Lemma writtenForm="lender" partOfSpeech="n"/>
    <Sense id="mini-e2-1" synset="mini-00000003-n" n="1" dc:identifier="lender%1:14:00::"/>
  </LexicalEntry>
  <LexicalEntry id="mini-e3" index="turkey"><Lemma writtenForm="Turkey" partOfSpeech="n"/>
    <Sense id="mini-e3-2" synset="mini-00000005-n" n="2" dc:identifier="turkey%1:15:00::"/>
  </LexicalEntry>
  <LexicalEntry id="mini-e4" index="turkey"><Lemma writtenForm="turkey" partOfSpeech="n"/>
    <Sense id="mini-e4-1" synset="mini-00000004-n" n="1" dc:identifier="turkey%1:05:00::"/>
    <Sense id="mini-e4-3" synset="mini-00000006-n" n="3" dc:identifier="turkey%1:11:00::"/>
  </LexicalEntry>
  <LexicalEntry id="mini-e5" index="saw"><Lemma writtenForm="saw" partOfSpeech="n"/>
    <Sense id="mini-e5-1" synset="mini-00000007-n" n="1" dc:identifier="saw%1:06:00::"/>
  </LexicalEntry>
  <LexicalEntry id="mini-e6" index="ice"><Lemma writtenForm="ice" partOfSpeech="n"/>
    <Sense id="mini-e6-1" synset="mini-00000008-n" n="1" dc:identifier="ice%1:27:00::"/>
  </LexicalEntry>
  <LexicalEntry id="mini-e7" index="ice_cream"><Lemma writtenForm="ice cream" partOfSpeech="n"/>
    <Sense id="mini-e7-1" synset="mini-00000009-n" n="1" dc:identifier="ice_cream%1:13:00::"/>
  </LexicalEntry>
  <LexicalEntry id="mini-e8" index="goose"><Lemma writtenForm="goose" partOfSpeech="n"/><Form writtenForm="geese"/>
    <Sense id="mini-e8-1" synset="mini-00000010-n" n="1" dc:identifier="goose%1:05:00::"/>
  </LexicalEntry>
  <LexicalEntry id="mini-e9" index="cafe"><Lemma writtenForm="cafe" partOfSpeech="n"/>
    <Sense id="mini-e9-1" synset="mini-00000011-n" n="1" dc:identifier="cafe%1:06:00::"/>
  </LexicalEntry>
  <LexicalEntry id="mini-e10" index="son-in-law"><Lemma writtenForm="son-in-law" partOfSpeech="n"/>
    <Sense id="mini-e10-1" synset="mini-00000012-n" n="1" dc:identifier="son-in-law%1:18:00::"/>
  </LexicalEntry>
  <LexicalEntry id="mini-e11" index="can"><Lemma writtenForm="can" partOfSpeech="n"/>
    <Sense id="mini-e11-1" synset="mini-00000013-n" n="1" dc:identifier="can%1:06:00::"/>
  </LexicalEntry>
  <LexicalEntry id="mini-e12" index="see"><Lemma writtenForm="see" partOfSpeech="v"/><Form writtenForm="saw"/><Form writtenForm="seen"/>
    <Sense id="mini-e12-1" synset="mini-00000014-v" n="1" dc:identifier="see%2:39:00::"/>
  </LexicalEntry>
  <LexicalEntry id="mini-e13" index="call"><Lemma writtenForm="call" partOfSpeech="v"/>
    <Sense id="mini-e13-1" synset="mini-00000015-v" n="1" dc:identifier="call%2:32:00::"/>
  </LexicalEntry>
  <LexicalEntry id="mini-e14" index="cancel"><Lemma writtenForm="cancel" partOfSpeech="v"/>
    <Sense id="mini-e14-1" synset="mini-00000016-v" n="1" dc:identifier="cancel%2:41:00::"/>
  </LexicalEntry>
  <LexicalEntry id="mini-e15" index="call_off"><Lemma writtenForm="call off" partOfSpeech="v"/>
    <Sense id="mini-e15-1" synset="mini-00000016-v" n="1" dc:identifier="call_off%2:41:00::"/>
  </LexicalEntry>
  <LexicalEntry id="mini-e16" index="make_up_one's_mind"><Lemma writtenForm="make up one's mind" partOfSpeech="v"/>
    <Sense id="mini-e16-1" synset="mini-00000017-v" n="1" dc:identifier="make_up_one's_mind%2:31:00::"/>
  </LexicalEntry>
  <LexicalEntry id="mini-e17" index="hop"><Lemma writtenForm="hop" partOfSpeech="v"/>
    <Sense id="mini-e17-1" synset="mini-00000018-v" n="1" dc:identifier="hop%2:38:00::"/>
  </LexicalEntry>
  <LexicalEntry id="mini-e18" index="hope"><Lemma writtenForm="hope" partOfSpeech="v"/>
    <Sense id="mini-e18-1" synset="mini-00000019-v" n="1" dc:identifier="hope%2:37:00::"/>
  </LexicalEntry>
  <LexicalEntry id="mini-e19" index="overall"><Lemma writtenForm="overall" partOfSpeech="a"/>
    <Sense id="mini-e19-1" synset="mini-00000020-s" n="1" dc:identifier="overall%5:00:00:whole:00"/>
  </LexicalEntry>
  <Synset id="mini-00000001-n" ili="i1" partOfSpeech="n" lexfile="noun.location" dc:identifier="place.n.01">
    <Definition>somewhere that things can be</Definition>
  </Synset>
  <Synset id="mini-00000002-n" ili="i2" partOfSpeech="n" lexfile="noun.object" dc:identifier="bank.n.01">
    <Definition>the ground along a river</Definition><SynsetRelation target="mini-00000001-n" relType="hypernym"/><Example>they fished from the bank</Example>
  </Synset>
  <Synset id="mini-00000003-n" ili="i3" partOfSpeech="n" lexfile="noun.group" dc:identifier="lender.n.01">
    <Definition>a firm that lends money</Definition><Example>the bank gave one bank a loan</Example>
  </Synset>
  <Synset id="mini-00000004-n" ili="i4" partOfSpeech="n" lexfile="noun.animal" dc:identifier="turkey.n.01">
    <Definition>a large farm bird</Definition>
  </Synset>
  <Synset id="mini-00000005-n" ili="i5" partOfSpeech="n" lexfile="noun.location" dc:identifier="turkey.n.02">
    <Definition>a country around Ankara</Definition><SynsetRelation target="mini-00000001-n" relType="hypernym"/>
  </Synset>
  <Synset id="mini-00000006-n" ili="i6" partOfSpeech="n" lexfile="noun.event" dc:identifier="turkey.n.03">
    <Definition>a show that flops</Definition>
  </Synset>
  <Synset id="mini-00000007-n" ili="i7" partOfSpeech="n" lexfile="noun.artifact" dc:identifier="saw.n.01">
    <Definition>a toothed cutting tool</Definition>
  </Synset>
  <Synset id="mini-00000008-n" ili="i8" partOfSpeech="n" lexfile="noun.substance" dc:identifier="ice.n.01">
    <Definition>frozen water</Definition>
  </Synset>
  <Synset id="mini-00000009-n" ili="i9" partOfSpeech="n" lexfile="noun.food" dc:identifier="ice_cream.n.01">
    <Definition>a frozen sweet</Definition>
  </Synset>
  <Synset id="mini-00000010-n" ili="i10" partOfSpeech="n" lexfile="noun.animal" dc:identifier="goose.n.01">
    <Definition>a long-necked water bird</Definition>
  </Synset>
  <Synset id="mini-00000011-n" ili="i11" partOfSpeech="n" lexfile="noun.artifact" dc:identifier="cafe.n.01">
    <Definition>a place for coffee</Definition><SynsetRelation target="mini-00000001-n" relType="hypernym"/>
  </Synset>
  <Synset id="mini-00000012-n" ili="i12" partOfSpeech="n" lexfile="noun.person" dc:identifier="son-in-law.n.01">
    <Definition>the husband of a daughter</Definition>
  </Synset>
  <Synset id="mini-00000013-n" ili="i13" partOfSpeech="n" lexfile="noun.artifact" dc:identifier="can.n.01">
    <Definition>a metal container</Definition>
  </Synset>
  <Synset id="mini-00000014-v" ili="i14" partOfSpeech="v" lexfile="verb.perception" dc:identifier="see.v.01">
    <Definition>notice with the eyes</Definition>
  </Synset>
  <Synset id="mini-00000015-v" ili="i15" partOfSpeech="v" lexfile="verb.communication" dc:identifier="call.v.01">
    <Definition>shout</Definition>
  </Synset>
  <Synset id="mini-00000016-v" ili="i16" partOfSpeech="v" lexfile="verb.social" dc:identifier="cancel.v.01">
    <Definition>decide against holding</Definition><Example>they called the game off</Example>
  </Synset>
  <Synset id="mini-00000017-v" ili="i17" partOfSpeech="v" lexfile="verb.cognition" dc:identifier="make_up_one's_mind.v.01">
    <Definition>decide</Definition>
  </Synset>
  <Synset id="mini-00000018-v" ili="i18" partOfSpeech="v" lexfile="verb.motion" dc:identifier="hop.v.01">
    <Definition>jump on one leg</Definition>
  </Synset>
  <Synset id="mini-00000019-v" ili="i19" partOfSpeech="v" lexfile="verb.emotion" dc:identifier="hope.v.01">
    <Definition>wish for</Definition>
  </Synset>
  <Synset id="mini-00000020-s" ili="i20" partOfSpeech="s" lexfile="adj.all" dc:identifier="overall.s.01">
    <Definition>taken as a whole</Definition>
  </Synset>
</Lexicon>
</LexicalResource>
