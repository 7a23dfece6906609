"""Which sentences that no rule reads may be passed over: those that cannot have named a cause or a selection."""

import re

from causal_advisor.reading.builtin.causal.counts import SIZES
from causal_advisor.reading.builtin.causal.names import BAD, GOOD, PEOPLE, Cast, key
from causal_advisor.reading.builtin.later.words import NEGATIONS, SMALL, lowered, vocabulary

_CUES = {
    "cause": r"caus(?!al (?:dag|graph|diagram|model|structure|question|inference))\w+|affect\w*|effects?|influenc\w+"
    r"|dr[io]v\w+|depend\w*|because|due|since|so|confound\w*|bias\w*|factors?|reasons?|role|matter\w*|link(?:ed|ing)"
    r"|relat\w+|associat\w+|correlat\w+|tend\w*|prefer\w*|cho[oi]\w+|pick\w*|based|assign\w*|g[ia]ven?|lurk\w+|through"
    r"|differ\w*|vary|varies|more|less|fewer|\w{3,}ier|(?:old|young|sick|rich|poor|bigg|small|larg|keen)er",
    "selection": r"only|just|who|whose|whom|which|where|when|while|if|unless|those|ones|that|among|still|select\w*"
    r"|sampl\w+|subset|some|half|few|mostly|mainly|most|(?!(?:back|pre|re)?test|inter|requ|harv"
    r"|for)\w{3,}est|best|worst"
    r"|top|(?:ex|in)clu\w+|drop\w*|filter\w*|remain\w*|rest|left|lost|kept|survivors?|respon(?:dent|der)s?|volunt\w+"
    r"|complet(?:ed|ers?|ing)|return\w+|match\w+|opt\w*[- ]in|case[- ]control|complain\w+|hospitali\w+"
    r"|admitted|follow\w*[- ]up"
    rf"|\w+(?:ed|ing|ful) (?:{PEOPLE}|cases)|active|current|existing|self\W\w+|per[- ]protocol|\w+[- ]treated",
    "negation": r"no|not|non|never|none|nothing|neither|nor|without|cannot|except|but|though|although|however|instead"
    r"|wrong\w*|remov\w+|ignor\w+|revers\w+|swap\w*|mistak\w+|incorrect|false|rejected|incomplete|part\w*ial\w*|part",
    "timing": r"before|after\w*|then|later|earlier|until|during|prior|previous\w*|already|historical",
    "measurement": r"measur\w+|(?:un)?observ(?:ed|able)|un\w+(?:ed|able)|hidden|latent|missing|unknown|prox\w+|noisy"
    r"|estimated|percent\w*|per|thousands|hundreds|weighted|twice|duplicat\w+|repeat\w*",
    "doubt": r"may|might|could|maybe|perhaps|possibl\w+|probabl\w+|suspect\w*|worr\w+|unsure|also|too|others?|another"
    r"|else|both|it|them|draft|rough|simplified",
}
_CUE = re.compile(rf"\b(?:{'|'.join(_CUES.values())})\b|[<>%=]", re.IGNORECASE)
_PAPERS = (
    r"(?:data|results?|table|counts|numbers|figures|records|logs?|audit|study|trial|experiment|test|comparison|summary"
    r"|breakdown|export|outcomes?|dag|graph|diagram|model|structure|arrows|edges|links|set-?up|question|problem"
    r"|exercise|homework|context|background|assumptions)"
)
_JOINS = r"(?:of|from|for|on|at|in|by|about|across|and|vs|versus|with|(?:pasted|copied|split|broken down) (?:from|by))"
_THING = rf"(?:(?:the|an?|our|my|this|these) )?(?:(?!(?:the|an?|our|my|is|are|was|were|{_JOINS})\b)[\w'/-]++ ?){{1,3}}"
_OF_THINGS = rf"(?:(?<![\w'/-]){_JOINS} {_THING}|, (?:{_JOINS} |(?=last |this )){_THING})*"
_HEADING = rf"(?:{_THING}|the |an? |our |my )??(?<!\w){_PAPERS}\b ?{_OF_THINGS}"
_SHOWS = r"(?:(?:here|below|this|these) (?:is|are)|(?:i|we) have(?: got)?|consider|assume)"
_WORKS = (
    r"(?:run|ran|own|manage|teach|work(?:ing)?|stud(?:y|ying|ied)|review(?:ing|ed)|analy[sz](?:ing|ed)|look(?:ing|ed)"
    r"|compar(?:ing|ed)|test(?:ing|ed)|tri(?:ed|all?ed)|evaluat(?:ing|ed)|pulled|pasted|drew|drawn|planning|writing)"
)
_INTRODUCES = re.compile(
    rf"{_SHOWS} {_HEADING}|(?:i|we|(?:an?|our|my) \w+(?: \w+)?) (?:am |are |is |have |has )?{_WORKS} "
    rf"(?:{_JOINS} |into )?{_THING}{_OF_THINGS}|i am {_THING}{_OF_THINGS}|(?:i|we) (?:need|would like) (?:your )?help"
    r"|before (?:i|we) (?:start|begin|(?:pull|collect|run|fit) \w+(?: \w+)?)",
    re.IGNORECASE,
)
_TITLE = re.compile(_HEADING, re.IGNORECASE)
RATIO = re.compile(r"(?:^|\()(?:\w+ )?\w+ ?(?:/| out of ) ?\w+\)?$")
_OF_A_CAPTION = vocabulary(
    """here below is are i we have ran my our the a an this these following of by in from and for , ( ) data result~
    table counts outcome~ rate~ study causal dag graph diagram model arrows edges links structure assume consider
    assumed"""
)
_OF_A_CAPTION |= SIZES - {"treated"} | (GOOD | BAD) - vocabulary("survivor~")
_OWN_PLACE = re.compile(r"\b(?:at|in|from|for) (?:our|my) \w+$|(?:,| from) (?:last|this) \w+$", re.IGNORECASE)
_AS_A_WHOLE = re.compile(r"\b(?:two|three|four) (?:\w+ )?\w+s\b", re.IGNORECASE)
_HOLDS_DATA = re.compile(r"\b(?:data|records|logs?|export|table|figures|numbers)\b", re.IGNORECASE)
_AGENT = re.compile(
    r"^(?:(?:the|our) )?\w+ (?=(?:usually |mostly |tends? to )?(?:look|pick|choose|prefer|give|use))", re.I
)
_OF_A_ROLE = SMALL - vocabulary("someone somebody there") | vocabulary(
    """and or , for with by from whether which more less often usually mostly tend~ likely look~ pick~ choose~ chosen
    prefer~ give~ given get gets got use~ go goes went receive~ worse better harder easier regardless anyway cases ones
    affect~ depend~ comes came first before after related linked matter~ than"""
)
_OF_A_COMPARISON = vocabulary(
    "the is does look~ seem~ win~ lose~ better worse than overall pooled but yet and , in within both each every group~"
)


def has_a_cue(words: str) -> bool:
    return bool(_CUE.search(words))


def is_a_plain_caption(words: str, headings: set[str]) -> bool:
    return (_OF_A_CAPTION | headings - NEGATIONS).issuperset(lowered(RATIO.sub("", words)))


def sets_the_scene(words: str, *, may_be_a_title: bool) -> bool:
    """Whether it only says who is asking or what is shown, with no word of cause, selection, timing or doubt."""
    words = " ".join(RATIO.sub("", words).split())
    if len(words) > 160 or has_a_cue(re.sub(r"^before (?=i |we )", "", words, flags=re.IGNORECASE)):
        return False
    if (GOOD | BAD).intersection(lowered(words)[1:]) - vocabulary("conversion~ retention survival recovery churn"):
        return False  # As in "records of fatal crashes", the cases may have been picked by how they turned out.
    return bool(_INTRODUCES.fullmatch(words) or (may_be_a_title and _TITLE.fullmatch(words)))


def ties_something_new(caption: str, cast: Cast, watched: set[str], *, has_table: bool) -> bool:
    """Whether it sets a watched variable beside other words, as "we tried the drug in winter" does."""
    plain = _AS_A_WHOLE.sub("", _OWN_PLACE.sub("", RATIO.sub("", caption).strip()))
    words = lowered(plain)
    if _OF_A_CAPTION.issuperset(words) or not any(cast.mentioned(word) & watched for word in {*words} - SMALL):
        return False
    known = _OF_A_CAPTION | SMALL | vocabulary("vs versus with or split")
    is_new = any(word not in known and not cast.mentioned(word) and not re.fullmatch(_WORKS, word) for word in words)
    return is_new or (not has_table and bool(_HOLDS_DATA.search(plain)))  # It may be listing what is measured.


def only_compares(sentence: str, cast: Cast, outcome: str | None) -> bool:
    """Whether it only says how the options look in the table, as in "A wins overall, but B wins in each group"."""
    words = lowered(sentence)
    is_known = all(word in _OF_A_COMPARISON or cast.mentioned(word) - {outcome} for word in words)
    return is_known and bool({"overall", "pooled"} & {*words})


def third_variables_in(sentence: str, cast: Cast, x: str | None, y: str | None) -> set[str]:
    """Those of a table whose role it may be giving, if it has no word for anything that the table lacks."""
    words = [word for word in lowered(_AGENT.sub("", sentence)) if word not in _OF_A_ROLE]
    named = [cast.mentioned(word) for word in words if not re.fullmatch(PEOPLE, word)]
    found = {name for names in named for name in names}
    is_of_the_rest = not all(named) or {x, y} <= found or "not" in key(sentence)
    return set() if is_of_the_rest else found - {x, y}
