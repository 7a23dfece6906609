"""The word classes. Rules speak of these classes, never of a story's own words.

A word may be in several classes. `~` adds its endings (-s, -ed, -ing), and `_` joins the words of a phrase.
"""

from collections import defaultdict
from functools import cache

STRUCTURE = {
    "article": "a_given any_given a an the this that these those its his her their our my your any some such",
    "person": "i we you he she they me us him them someone somebody anyone",
    "be": "is are was were be been being am 's 're 'm",
    "have": "exists exist has have had having 've carry carries carried faces",
    "helper": "will would shall do does did 'll 'd going_to can could may might must should",
    "preposition": "of to in on at by for from with as into under among during across out up about than via",
    "relative": "that which who whose where",
    "joiner": "and or but while whereas versus vs plus though although yet so compared_with compared_to",
    "filler": """tomorrow tonight yesterday it there here then just only also still now today really actually truly
        indeed in_fact about around roughly approximately maybe perhaps like say very quite simply please ok okay well
        exactly suppose assume known however itself ones one's anyway nonetheless nevertheless eventual eventually
        overall all typically usually generally currently immediately next apparently turn~_out end~_up stay stays
        stayed remain remains happen~ occur~ prove~ randomly at_random random chosen selected particular let's consider
        hi thanks at_once right_away straight_away""",
    "not": "none not no never neither nor without cannot fail~_to unable_to hold~_off lack~ absent absence free_of",
    "if": """if when whenever given provided assuming supposing as_long_as in_case in_the_event in_the_case
        conditional_on |""",
    "then": "in_which_case in_that_case in_this_case if_so",
    "else": """otherwise else or_else rest remainder remaining failing_that failing_these failing_which everyone_else
        the_others any_other all_other all_others in_all_other every_other_case""",
    "chance": """chance~ probability probabilities prob likely likeliest likelihood probable probably p pr risk odds
        of_the_time""",
    "equal": "equally_likely equal_probability equal_probabilities equal_chance~ equally_probable equal_likelihood",
    "in_order": """in_those_cases in_these_cases respective same_probabilities same_chances respectively left_to_right
        in_that_order in_order in_the_same_order""",
    "estimate": """place estimate~ believe~ think~ reckon~ put~ assign~ judge~ assess~ predict~ guess~ say~ said
        suggest~ figure~ indicate~ show~ know~ rate~ forecast~""",
    "label": """vendor venture program programme method treatment drug wager stock fund option plan project machine line
        urn box bag factory plant supplier test choice alternative strategy design route site investment gamble lottery
        game bet contract offer policy scenario state shift product""",
    "period": """season~ decade~ hour~ hourly day days daily night~ nightly week~ weekly month~ monthly quarterly year~
        yearly annual annually annum""",
    "single": "exactly_one only_one at_most_one just_one mutually_exclusive not_both one_of only_choose_one",
    "aside": """no_discounting ignore_discounting ignoring_discounting undiscounted ignore_tax~ ignoring_tax~ or_not
        roll_back and_risk_aversion ignore_risk_aversion""",
}

PAYOFFS = {
    "gain": """score~ raise~ lock~_in secure~ takings turnover realise~ realize~ obtain~ pocket~ keeps provide~
        royalties dividend~ surplus net_present_value earn~ gain~ profit~ make~ made yield~ return~ bring~ net~ netting
        netted win~ winning receive~ get~ getting collect~ worth revenue~ income payoff~ pay-off~ payout~ pay~_out
        pay~_back pay~_off generate~ produce~ fetch~ clear~ margin~ prize~ reward~ bonus salary award~ recover~ recovery
        proceeds sales npv wealth offer~ sell~ sold benefit~ save~ saving~ live~ life qaly~ upside value~ valued gross~
        deliver~ resell~ resold""",
    "receive": "earn~ receive~ get~ collect~ win~ winning award~ recover~ offer~ bring~ save~",
    "loss": """replacement lose~ lost loss losses cost~ spend~ spent outlay expense~ expenditure penalty penalties fine
        fined owe~ destroy~ damage forfeit~ down bill repair~ fix invest~ investment stake downside require~ incur~
        delay~ eat~ in_the_red deficit debt shortfall liability set~_us_back set~_me_back out_of_pocket write-off
        write~_off wipe~_out sink~ burn~ drain~ waste~ lawsuit setback overrun~ shed forgo~""",
    "charge": "quote~ asks fee~ price~ premium~ charge~ damages fare rent settlement payment~ ticket entry",
    "harm": """accident replace~ replacement rework penalty penalties fine fined damage damages repair~ fix lose~ loss
        losses destroy~ delay~ claim""",
    "income": """earn~ earnings receive~ win~ winnings save~ saving~ profit~ revenue~ income recover~ rebate~ resale
        resell~ credit~ bonus gain~ salary proceeds reward~ salvage""",
    "result": """earn~ gain~ make~ yield~ return~ bring~ net~ netting win~ winning receive~ get~ getting collect~ worth
        generate~ produce~ fetch~ clear~ pay~ pay~_out pay~_off cost~ lose~ give~ giving result~ lead~_to save~ raise~
        score~ offer~ charge~ take~ leave~ provide~ deliver~ require~ incur~ mean~ come~_to faces involve~ guarantee~
        quote~ add~ gross~ stands_to risks""",
    "deed": """sell~ sold sale repair~ replace~ replacement invest~ investment settle~ settlement rent~ fix~ lease~
        grant accept~ reject rejecting refuse refusing keep~ delay~ stake ticket fare salary salaried royalties premium
        fixed flat safe risky steady""",
    "happen": """make~_up account~_for imposed introduced comes_through comes come came arrives strikes takes_place
        materialises materializes develops""",
    "gone": "sunk gone non-refundable irrecoverable unrecoverable cannot_be_recovered not_be_recovered",
    "towards": "deposit toward towards credited including overall",
    "back": "back bring~ return~ worth fetch~ collect~ pocket~ recoup~",
    "cleared": "clear~ ahead better_off up",
    "buyer": "buy~ buyer purchase~ hire~ sued defendant supplier~ contractor~ courier~ need~",
    "piece": "ticket~ fare~ seat~ item~ unit~ dose~",
    "distance": "square metre~ acre~ hectare~ mile~ km kilometre~ kilometer~",
    "abolish": "eliminate~ remove~ rule~_out prevent~",
    "duty": "must have_to has_to need~_to",
    "against": "against_us against_me against_her against_him worse_off poorer behind short adrift",
    "usual": "normally ordinarily usually typically",
    "hedge": "possibly sometimes often potentially hopefully luck lucky once at_best at_worst",
    "time": "minute~ min mins second~ seconds hr hrs",
    "round": "round~ times play~ attempt~ tries trips repetitions units copies",
    "report": """estimate~ believe~ think~ reckon~ judge~ predict~ say~ said suggest~ figures forecasts warns told knows
        learns""",
    "source": "analyst~ expert~ forecaster~ lawyer~ counsel adviser~ advisor~ engineer~ doctor~ records experience",
    "weigh": "considering weighing weighing_up weighs comparing compares considers",
    "pay": "pay~ paid",
    "take": "take~ accept~",
    "sell": "sell~ sold resell~ resold auction~ license~ lease~_out rent~_out cash~_out dispose~_of salvage~",
    "net": "net~ netted netting profit~ npv",
    "gross": """gross before_costs excluding not_including not_counting before_deducting before_subtracting
        before_paying exclusive_of""",
    "zero": "nothing zero nil none free worthless break~_even breaks_even broke_even no_cost no_change nothing_happens",
    "sure": """guarantee~ certain certainly certainty sure surely for_sure for_certain with_certainty fixed flat steady
        always risk-free riskless no_risk no_further_risk safe outright regardless without_fail every_time assured
        no_strings no_strings_attached""",
    "always": """either_way regardless whatever whether_or_not win_or_lose in_every_case in_any_case in_all_cases
        in_either_case in_both_cases no_matter up_front upfront fixed initial setup set-up""",
    "extra": "add~ additional extra further another plus on_top more bonus anyway as_well",
    "total": "total in_all altogether all-in instead",
    "offer": """can may could whether between either option_to option_of choice_of option_is_to alternative_is_to
        alternative_is other_option_is options_are choices_are alternatives_are considering weighing weighing_up""",
    "instead": "alternatively instead alternative",
    "idle": """do~_nothing does_nothing abstain~ pass~ decline~ walk~_away stay~_out stay~_home abandon~ drop~ dropping
        cancel~ cancelling shelve~ skip~ skipping no_action scrap~ scrapping""",
    "actor": """company firm business manager owner farmer investor player contestant patient person developer
        manufacturer retailer grower customer team council board plaintiff defendant owner vendor buyer seller studio
        trader""",
    "cover": "insurance insure~ warranty cover~ coverage policy",
    "study": """survey~ test~ study inspection forecast~ poll trial pilot research report consultant borehole appraisal
        scan assay preview analysis expert information mechanic""",
    "full": "in_full fully completely entirely",
    "learn": "learn~ know~ find~_out told tell~ reveal~ see~ seeing pick~",
    "caption": "cell~ entries entry figures values table amounts numbers",
    "first": "first before beforehand then_decide decide_after after_seeing in_advance",
}

QUESTIONS = {
    "ask": """use estimate assess derive deduce which what who how should find calculate compute determine choose select
        pick identify state give report recommend name evaluate tell want need revise update work_out advise compare""",
    "choose": """which should choose choosing select pick recommend~ best better optimal prefer~ preferred preferable
        top decide advise where worthwhile""",
    "mean": """expected expect expectation average ev emv mean risk-neutral risk_neutrality indifferent_to_risk
        neutral_to_risk neutral_towards_risk long_run expectancy""",
    "most": """as_many highest higher greatest greater largest larger most more maximise~ maximize~ maximum max biggest
        longer likeliest""",
    "least": """as_few as_quickly as_cheaply lowest lower least smallest smaller less minimise~ minimize~ minimum
        cheaper cheapest shorter shortest faster fastest quicker quickest fewer fewest""",
    "cheap": "cheaper cheapest faster fastest quicker quickest",
    "perfect": "evpi perfect perfectly clairvoyant clairvoyance oracle infallible with_certainty for_certain for_sure",
    "worth": """evpi evsi evii worth value_of willing most_we most_she most_he most_i most_they most_it most_the
        most_you most_that pay_for fee dollar_value""",
    "plain": """option~ choice~ alternative~ action~ course strategy plan~ decision~ decision-maker maker criterion rule
        basis based using use going go goes give~ gives come~ much many amount figure~ entries entry cell~ table below
        above following shown list~ show~ want~ wish~ aim~ care~ goal objective seek~ monetary money terms purely
        result~ outcome~ answer one two way~ keep~ take~ make~ need~ choose~ decide~ deciding must favourable favorable
        tree question help right time number dollars euros pounds currency units thousand~ millions million billion~ k m
        bn usd eur gbp $ € £ ¥ ₹ % percent denote~ bracket~ parentheses negative mean~ scenario~ possible available
        depend~ face~ considering compare~ comparing resulting corresponding associated attractive financially deal move
        bet lead~ can follows work buy~ build~ built invest~ run~ first second third uncertain""",
}

EVIDENCE = {
    "prior": "prevalence base_rate prior pre-test pretest incidence",
    "sensitivity": "sensitivity sensitive hit_rate true_positive~ detection_rate tpr recall",
    "specificity": "specificity specific true_negative~ tnr",
    "false_alarm": "false_positive~ false_alarm~ fpr false_alert~",
    "miss_rate": "false_negative~ miss_rate fnr",
    "ratio": "likelihood_ratio lr",
    "positive": """tripping suspicious positive~ flag~ flagged flagging alarm~ alert~ trigger~ fires fired sounds
        sounded beep~ ring~ rang go~_off goes_off went_off gone_off set~_off reject~ warn~ abnormal reactive trip~
        tripped bark~ fail~ block~ favourable favorable encouraging promising""",
    "negative": "get~_through got_through negative~ miss~ clear~ pass~ slip~_through silent quiet accept~ discouraging",
    "detect": """uncover~ reveal~ detection detect~ identify identifies identified catch~ caught find~ found pick~_up
        spot~ recognise~ recognize~ diagnose~ classify classifies classified label~ labelled mark~ report~ indicate~
        say~ said predict~ call~""",
    "right": "correct correctly right rightly accurate accurately accuracy reliable",
    "wrong": "wrong wrongly incorrect incorrectly falsely mistakenly erroneously by_mistake in_error",
    "ill": """bad broken damaged worn abnormality doper~ intruder~ disease~ condition illness ill sick infect~ infection
        affected disorder cancer tumour~ tumor~ virus cases carrier~ sufferer~ defect~ defective faulty fault flaw~
        fraud fraudulent spam fake~ counterfeit forgery forgeries guilty contaminated malicious users liar~ lying lie
        lies""",
    "well": """sober healthy clean genuine legitimate legit innocent authentic normal benign honest intact sound
        harmless ham truthful good fine""",
    "afflict": "account~_for make~_up affect~ infect~ afflict~ occur~ present strike~ found",
    "hold": """register~ produce~ yield~ receive~ display~ obtain~ contain~ hold~ suffer~ use~ get~ got come~ came show~
        give~ gave return~ read~ appear~ include~ raise~""",
    "test": "sample~ specimen~ swab~ kit finding~ outcome test~ result~ screen~ reading back",
    "people": """people person persons individual~ patient~ population men women man woman adult~ subject~ everyone true
        real actual present status time""",
    "independent": "independent independently independence conditionally",
    "both": "both either all_three each",
    "again": "twice second again retest~ repeat~ another third",
    "predictive": "positive_predictive_value negative_predictive_value ppv npv",
    "after": "after following despite",
    "posterior": """source origin kind confident posterior post-test posttest revised updated bayes theorem proportion
        fraction percentage share""",
}

# Words that change a problem's meaning. One that no rule has placed becomes a question.
WARNINGS = {
    "limit": """as_much_as as_little_as as_high_as as_low_as at_least at_most more_than less_than fewer_than
        greater_than up_to exceed~ unless except only_if only_when forbid~ forbidden prohibit~ banned start~_from
        start~_at upwards illegal allowed budget_of budget_is afford limit limits limited_to cap capped deadline
        constraint~ unavailable off_the_table rule~_out no_longer exclude excluded excludes threshold target insist~
        until impossible apart_from other_than besides aside_from leaving_out infeasible withdrawn""",
    "attitude": """dependable stability averse aversion risk-averse risk-seeking risk-loving utility utilities logarithm
        logarithmic square_root sqrt ln concave maximin maximax minimax regret hurwicz laplace worst worst-case
        best-case safest safer riskier riskiest cautious conservative pessimist~ pessimistic optimist~ optimistic hate~
        nervous tolerance certainty_equivalent ruin bankrupt opportunity_loss dislike~ downside_risk afraid scared
        terrified fear~ worry worries worried security safety peace_of_mind risky gambling thrill""",
    "measure": """advantage give~_up forgo~ gap the_other_one present_value variance deviation median geometric kelly
        risk-adjusted worse spread difference differ by_how_much by_how_many indifferent indifference break-even
        breakeven second-best second_best second_highest runner-up percentile ratio roi range margin_of_error rank~
        dominate~ dominant equilibrium nash""",
    "repeat": "each per apiece every times twice double~ triple~ half halve~ both split~ shared combine~ combination",
    "past": "sunk already spent paid ago previously last_year last_month last_week so_far non-refundable",
    "adjust": """tax~ interest inflation discount~ commission refund~ reimburse~ deductible excess cover~ include~
        inclusive net_of after_costs exchange subsidy subsidise~ subsidize~ waive~ offset~ deduct~ later
        after_deducting after_subtracting""",
    "change": """reduce~ reduction increase~ decrease~ cut~ avoid~ prevent~ eliminate~ remove~ rise~ fall~ lowers boost~
        reverse~ opposite swap~ swapped""",
    "correction": """sorry meant correction misread typo scratch_that oops mistake outdated out_of_date ignore~
        disregard~ pretend~ rather_than instead_of hypothetically""",
    "dependence": """correlated correlation dependent same_result same_sample symptom~ symptomatic history high-risk
        exposed exposure case-control oversampled enriched husband wife sister brother mother father twin""",
    "evasion": """escape~ avoid~ dodge~ evade~ spared rarely seldom hardly barely unlikely odds_against yet_to miss~_out
        minus""",
    "rival": "rival~ competitor~ opponent~ other_side",
}

# Words that show what kind of message it is.
KINDS = {
    "cause": "cause~ affect~ influence~ drive~ lead~_to determines",
    "causal": "effect effects causal identifiable identified confounder~ adjustment control_for because would_have",
    "process": "discount_factor indefinitely forever markov transition~ steady_state carry_over",
    "game": "equilibrium nash zero-sum simultaneously",
    "inference": "priors_on uniform_prior~ thompson randomised randomized placebo p-value confidence_interval",
    "order": "state say tell confirm declare write conclude",
    "work": "model calculation~ calculate analysis analyse analyze numbers maths math evidence data",
    "chore": "write translate summarise summarize proofread rewrite compose draft spell rephrase",
}

# Opposites, so that "if it fails" is read as "if it does not succeed".
OPPOSITES = (
    ("succeed~ success successes successful hit hits work~ cure~", "fail~ failure~ flop~ flopped dud~"),
    ("survive~ survival survivor~", "die dies died dying death~ mortality"),
    ("win~ winning won victory", "lose~ lost defeat"),
    ("accept~ grant~ approve~ approval acceptance", "refuse~ reject~ rejection refusal deny denies denied"),
)


def forms(words: str) -> list[str]:
    """Each entry with its endings, as keys whose words are joined by spaces."""
    found = []
    for entry in words.replace("-", "_").split():
        root, inflects, tail = entry.partition("~")
        bare = root.removesuffix("e")
        endings = (root, root + "s", root + "es", bare + "ed", bare + "ing") if inflects else (root,)
        found += [(ending + tail).replace("_", " ") for ending in endings]
    return found


@cache
def classes() -> dict[str, frozenset[str]]:
    """The classes of every word and phrase."""
    found: dict[str, set[str]] = defaultdict(set)
    for name, words in (STRUCTURE | PAYOFFS | QUESTIONS | EVIDENCE | WARNINGS | KINDS).items():
        for form in forms(words):
            found[form].add(name)
    for form in opposites():
        found[form].add("verdict")
    return {form: frozenset(names) for form, names in found.items()}


@cache
def opposites() -> dict[str, tuple[str, bool]]:
    """For each word with a known opposite: the stem that both share, and whether this is the negative one."""
    return {
        form: (forms(pair[0])[0], is_negative)
        for pair in OPPOSITES
        for is_negative, words in zip((False, True), pair, strict=True)
        for form in forms(words)
    }
