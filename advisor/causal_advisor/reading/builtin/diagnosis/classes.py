"""The closed classes of words in a diagnosis. A story's own words are in none of them.

`~` adds a word's endings, and `_` joins the words of a phrase.
"""

from collections import defaultdict
from functools import cache

from causal_advisor.reading.builtin.grammar.lexicon import forms

# These have no stem, so they never tell one group or event from another.
GRAMMAR = {
    "article": "a an the this these its his her their our my your any some such a_given any_given",
    "pronoun": "i we you he she they it me us him them those that there one ones someone somebody anyone mine",
    "be": "is are was were be been being am 's 're 'm turn~_out prove~ is_used_to are_used_to",
    "have": """been_given has have had having 've carry carries carried carrying contain~ suffer~ affect~ afflict~
        present occur~""",
    "helper": "will would do does did 'll 'd can could may might should must do_so does_so did_so",
    "verb": """get~ got getting go goes going went gone come~ came give~ gave show~ shown produce~ yield~ make~ made
        take~ took taken receive~ test~ appear~ exist~ happen~ remain~ read~ account~_for make~_up hold~ display~
        exhibit~ raise~ register~ see~ saw seen observe~ belong~ assign~ attach~ correspond~ turn~_up show~_up develop~
        land~ issue~""",
    "preposition": "of to in on at by for from with as into among amongst during across than before per within",
    "relative": "that which who whose where whom",
    "joiner": """and or but while whereas versus vs although though yet so compared_with compared_to along_with
        as_well_as against as_does as_do as_are as_is because since""",
    "if": "if when whenever given provided assuming knowing now_that after following despite conditional_on |",
    "not": "not no never neither nor none nobody cannot fail~_to absent absence nothing ¬ ~ is_off was_off stay~_off",
    "without": "without with_no free_of free_from lack~",
    "other": "other others otherwise rest remainder remaining else",
    "chance": """chance~ probability probabilities prob likely likeliest likelihood probable probably p pr proportion~
        fraction share~ percentage rate~ figure~ risk posterior post_test posttest revised updated confident sure""",
    "time": "of_the_time of_the_times",
    "report": """believe~ think~ know~_that reckon~ estimate~ judge~ assume suppose are_given say~_that show~_that
        suggest~_that imagine put~""",
    "ask": """what which who how find calculate compute determine update revise work_out give state tell estimate is
        should should_we should_i obtain where_is where_was where_did i_would_like_to_know i_want_to_know
        we_want_to_know""",
    "most": "most more likeliest",
    "every": "both each either every all whether whether_or_not regardless",
    "independent": "independent independently independence",
    "filler": """also still only just really actually truly indeed in_fact about around roughly approximately exactly
        then now today tonight yesterday overnight last_night however nevertheless nonetheless anyway overall back
        randomly at_random random chosen selected picked drawn known certain particular result~ outcome~ people person
        individual~ population everyone everybody as_well actual please typically usually very like unfortunately
        respectively conditionally status here already accordingly all_the_same even_so eventually initially""",
}

JARGON = {
    "prior": "prevalence base_rate prior~ pre_test pretest incidence",
    "sensitivity": "sensitivity sensitivities sensitive hit_rate~ true_positive~ detection_rate~ tpr recall",
    "specificity": "specificity specificities specific true_negative~ tnr",
    "false_alarm": "false_positive~ false_alarm~ false_alert~ fpr alarm_is_false alarm_was_false",
    "miss_rate": "false_negative~ miss_rate~ fnr",
    "ratio": "likelihood_ratio~ lr",
    "predictive": "positive_predictive_value ppv negative_predictive_value npv",
}

MEANINGS = {
    "positive": """positive~ flag~ flagged flagging alarm~ alert~ warn~ warnings signal~ signalled trigger~ sounds
        sounded sounding beep~ ring~ rang rung go~_off went_off gone_off set~_off set~_it_off trip~ tripped fired
        abnormal abnormality reactive reject~ fail~ block~""",
    "negative": """negative~ miss~ overlook~ ignores clear~ pass~ accept~ silent quiet let~_through get~_through
        got_through all_clear back_clean back_normal show~_nothing""",
    "verdict": "reject~ fail~ pass~ accept~",  # Which of these is "positive" depends on what is tested for.
    "device": "alarm alert signal warning",
    "detect": """detect~ detection identify identifies identified catch~ caught find finds found suggest~ uncover~
        pick~_up spot~ recognise~ recognize~ diagnose~ classify classifies classified label~ labelled mark~ report~
        indicate~ say~ said predict~ call~ reveal~ forecast~ names say~_that show~_that""",
    "right": "correct correctly right rightly accurate accurately accuracy",
    "wrong": "wrong wrongly incorrect incorrectly falsely mistakenly erroneously by_mistake",
    "ill": """disease~ condition illness ill sick infect~ infection affected disorder case~ carrier~ sufferer~ virus
        defect~ defective fault~ faulty flaw~ bad infested contaminated damaged broken problem~""",
    "well": """healthy clean genuine legitimate innocent normal benign honest intact sound harmless controls good fine
        ok okay""",
    "choice": """prefer indifferent equivalent expected expect average ev emv evpi evsi cheaper cheapest recommend best
        better worth maximise maximize minimise minimize should_we should_i choose""",
    "hedge": """always almost nearly at_least at_most more_than never will may might whether either only nor doubt~
        fear~ expect~ hope_that hope_for hopes_for wonder~ before until""",
    "again": "second third again retest~ repeat~ another twice",
    "unit": "second~ minute~ hour~ day~ week~ month~ year~ am pm old kg km cm mm mg ml mile~ degree~",
    "above": "over above exceed~ more_than greater_than higher_than >",
    "bound": "over under above below beyond exceed~ at_least at_most more_than less_than greater_than up_to < > ≤ ≥ ±",
}

# Words that change the problem in a way that no rule reads, with what to ask about each.
DANGERS = {
    """sorry meant correction misread typo scratch_that oops outdated ignore disregard~ pretend~ instead no_longer
    used_to""": "Could you give the problem once more, with only the figures that hold?",
    """correlated correlation dependent not_independent not_conditionally same_result same_sample case_control
    oversampled enriched family_history sister brother husband wife twin inconclusive spoiled expired
    """: "How does that change the chances?",
    """odds rarely seldom hardly barely unlikely escape~ avoid~ evade~ yet_to unless except apart_from
    other_than double~ halve~ times_as times_more twice_as half_as rule~_out exactly_one_result or_more or_less
    or_higher or_lower or_above or_below
    """: "Could you say that plainly, with the chance that results?",
    """would_have had_not intervene~ intervention force~ confounder~ confounded causal effect on_purpose deliberately
    artificially we_make i_make we_made i_made
    """: "Is the question what the evidence shows, or what an action would change? I can read only the first.",
}


_FORMS = """fall fell fallen, rise rose risen, know knew, drive drove, ride rode, sit sat, win won, lose lost, leave
    left, break broke broken, buy bought, write wrote written, send sent, feel felt, lie lying lied lies
    liar liars, man men, woman women, child children, pay paid, find found, catch caught, say said, wake
    woke woken, forget forgot, speak spoke, build built, fly flew, grow grew grown, die died dies, eat ate
    eaten, fail failure failures, begin began begun, run ran, steal stolen, sell sold, use used using uses
    user users, succeed success successes successful"""
IRREGULAR = {form: verb for verb, *others in map(str.split, _FORMS.split(",")) for form in others}


@cache
def classes() -> dict[str, frozenset[str]]:
    """The classes of each word and phrase. The class of a danger is the question to ask."""
    found: dict[str, set[str]] = defaultdict(set)
    for name, words in (GRAMMAR | JARGON | MEANINGS | {ask: words for words, ask in DANGERS.items()}).items():
        for form in forms(words):
            found[form].add(name)
    return {form: frozenset(names) for form, names in found.items() if form}
