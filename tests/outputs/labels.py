"""What each label and phrase means. When wording changes, this is the file to change.

Patterns are regular expressions. `{name}` stands for a printed number, with its interval if it
has one, and names the oracle's value that it must be. `{name%}` is in percent without the sign.
`{score}` stands for a score's name, and `{sign}` for ≥ or ≤.
"""

# Which people a sentence, a title or a heading speaks of. Unsaid, validation data lead.
VALIDATION = r"(?i)in the validation data|^(Note: )?validation\b(?! of)|[(,] ?validation\b"
DEVELOPMENT = r"(?i)in the development data|^development\b|[(,] ?development\b"
CORRECTED = r"(?<!not )[Cc]orrected for optimism|^With that correction|To expect in new people"
# Titles under which a pair, or a subgroup, has other results than elsewhere.
GAPS = r"Gaps in (sensitivity|specificity)"
WITHIN = r" − .* in each subgroup"
INTERACTION = r"Tests that a difference in AUC"

# By a table's first heading: the list in which the oracle has the subject of each row.
ROW_SUBJECTS = {
    "site": "groups",
    "ward": "groups",
    "Zone": "zones",
    "Class": "classes",
    "Actual \\ predicted": "classes",
    "Term": "terms",
    "Marker": "ranking",
    "A − B": "pairs",
}
# The strictest first.
ZONE_NAMES = ["Rule in", "Grey zone", "Rule out"]
# The same for the workbook's summary, by the start of the table's title.
SUMMARY_SUBJECTS = {
    "Subgroups at|.* in each subgroup": "groups",
    "Zones of": "zones",
    "Classes of|Each class in|Confusion matrix": "classes",
    "Coefficients|Equation": "terms",
    "Markers by AUC": "ranking",
    "Comparison|Non-inferiority|Gaps in|Tests that a difference|AUC of .* between": "pairs",
}
# Tables of checklist items and checksums, by their first heading.
NO_RESULTS = {"Item"}

CAUSES = ("viral", "bacterial", "fungal")

# What a cell holds, by "row × column", else by its column's heading, else by its row's label.
CELLS = {
    r"Test positive × .* \(positive\)": "{tp}",
    r"Test positive × .* \(negative\)": "{fp}",
    r"Test negative × .* \(positive\)": "{fn}",
    r"Test negative × .* \(negative\)": "{tn}",
    r"Test positive × Total": "{all_flagged}",
    r"Test negative × Total": "{all_cleared}",
    r"Total × .* \(positive\)": "{positives}",
    r"Total × .* \(negative\)": "{negatives}",
    r"Total × Total": "{people}",
    r"TP / FP / FN / TN": "{tp} / {fp} / {fn} / {tn}",
    r"TP": "{tp}",
    r"FP": "{fp}",
    r"FN": "{fn}",
    r"TN": "{tn}",
    r"Sensitivity": "{sensitivity}",
    r"Specificity": "{specificity}",
    r"PPV( \(precision\))?": "{ppv}",
    r"NPV": "{npv}",
    r"Accuracy": "{accuracy}",
    r"Youden’s J|Sens-\(1-Spec\)": "{youden}",
    r"LR\+": "{lr_positive}",
    r"LR−": "{lr_negative}",
    r"Odds ratio": "{odds_ratio}",
    r"F1": "{f1}",
    r"MCC": "{mcc}",
    r"Balanced acc(uracy|\.)": "{balanced_accuracy}",
    r"1 − specificity|1-Specificity": "{false_positive_rate}",
    r"Proportion test positive|Test positive|Flagged": "{flagged}",
    # The leading tables
    r"Cutoff with its sign": "{sign} {cutoff.value}",
    **{
        f"Median of {side}": rf"{{quartiles.{side}.median}} \({{quartiles.{side}.q1}} to "
        rf"{{quartiles.{side}.q3}}\)"
        for side in ("positives", "negatives")
    },
    # Rows and areas
    r"Used": "{used}",
    r"Left out|Rows left out": "{excluded}",
    r"Positive / negative": "{positives} / {negatives}",
    r"Prevalence": "{prevalence}",
    r"Macro average( ×)? AUC": "{multiclass.macro_auc}",
    r"Micro average( ×)? AUC": "{multiclass.micro_auc}",
    r"Hand and Till.*": "{multiclass.hand_till_auc}",
    r"Average precision, macro average": "{multiclass.macro_average_precision}",
    r"Average precision, micro average": "{multiclass.micro_average_precision}",
    r"Accuracy × All classes": "{multiclass.accuracy}",
    r"Balanced accuracy × All classes": "{multiclass.balanced_accuracy}",
    r"Cohen’s kappa": "{multiclass.kappa}",
    r"Baseline": "{baseline}",
    **{rf"Total × (Predicted )?{name}": f"{{multiclass.predicted.{name}}}" for name in CAUSES},
    **{rf"(Predicted )?{name}": f"{{predicted.{name}}}" for name in CAUSES},
    rf"({'|'.join(CAUSES)}) × Total": "{rows}",
    r"AUC": "{auc}",
    r".* − .* × Average precision": (
        r"{average_precision_difference}(?:, p {average_precision_difference.p}| \(no test of .*)"
    ),
    r".* − .* × Partial AUC.*": "{partial_auc_difference}, p {partial_auc_difference.p}",
    r"(PR area: a|A)verage precision": "{average_precision}",
    r"Partial AUC, (sens|spec).*": "{partial_auc.raw}",
    r"Partial AUC, standardized.*": "{partial_auc.standardized}",
    r"Sensitivity at .* specificity": "{at_specificity}",
    r"Specificity at .* sensitivity": "{at_sensitivity}",
    r"p, against an AUC of 0.5": "{auc.p}",
    r"Standard error of the AUC": "{auc.se}",
    r"Kolmogorov-Smirnov statistic": "{ks}",
    # Costs
    r"Cost per person": "{expected_cost}",
    r".*, expected × Per person": "{cost.corrected.per_case}",
    r".*, expected × In total": "{cost.corrected.total}",
    r".*, expected × Over all negative": "{cost.corrected.saving_over_none}",
    r".*, expected × Over all positive": "{cost.corrected.saving_over_all}",
    r".*, apparent × Per person": "{cost.per_case}",
    r".*, apparent × In total": "{cost.total}",
    r".*, apparent × Over all negative": "{cost.saving_over_none}",
    r".*, apparent × Over all positive": "{cost.saving_over_all}",
    r"All negative × Per person": "{cost.none.per_case}",
    r"All negative × In total": "{cost.none.total}",
    r"All positive × Per person": "{cost.all.per_case}",
    r"All positive × In total": "{cost.all.total}",
    r"(All (negative|positive)|.*, (expected|apparent)) × People": "{people}",
    # Zones
    r"Proportion of people": "{share}",
    r"Likelihood ratio": "{likelihood_ratio}",
    r"Post-test probability": "{post_test_probability}",
    # Comparisons
    r"n": "{rows}",
    r"AUC of A, B": "{auc_a}, {auc_b}",
    r"Difference": r"{difference}(?: \(no test of .*\))?",
    r"p": "{p}",
    r"p \(Holm\)": "{p_holm}",
    r"A non-inferior": "(yes|not shown), p {p_noninferior}",
    r"Sensitivity, points": "{sensitivity_difference%}, p {sensitivity_difference.p}",
    r"Specificity, points": "{specificity_difference%}, p {specificity_difference.p}",
    r"Gap in \w+, points": "{difference%}",
    r"Subgroups tested": "{tested}",
    r"Difference in .* less that in .*": "{difference}",
    r"Cutoffs of A, B": "≥ {first_cutoff}, ≥ {second_cutoff}",
    # Risks and models
    r"Calibration intercept.*": "{calibration.intercept}",
    r"Calibration slope.*": "{calibration.slope}",
    r"Observed / expected.*": "{calibration.observed_expected}",
    r"Brier score": "{calibration.brier}",
    r"Scaled Brier score": "{calibration.scaled_brier}",
    r"Net benefit at the cutoff": "{net_benefit}",
    r"AUC in .* cross-validation": "{model.cross_validated_auc}",
    r"Apparent AUC": "{model.apparent_auc}",
    r"Rows": "{model.rows}",
    r"Coefficient": "{coefficient}",
    r"Per unit": "{per_unit}",
    # The ranking
    r"Positives": "{positives}",
    r"Negatives": "{negatives}",
    r"Low": "{auc.low}",
    r"High": "{auc.high}",
    r"p \(FDR\)": "{p_fdr}",
    # Only in the workbook's summary
    r"AUC of A": "{auc_a}",
    r"AUC of B": "{auc_b}",
    r"p \(non-inferior\)": "{p_noninferior}",
    r"All × χ²": "{overall.chi_square}",
    r"All × df": "{overall.df}",
    r"All × p": "{overall.p}",
    r"All × n": "{overall.rows}",
    r"AUC with DeLong’s usual interval": "{plain_auc}",
    r"Davis-Goadrich PR area": "{davis_goadrich_area}",
    r".* × Cutoff": "{cutoff.value}",
    r"Interval of the cutoff, low": "{interval.low}",
    r"Interval of the cutoff, high": "{interval.high}",
    r"Nearly as good, low": "{nearly_as_good.low}",
    r"Nearly as good, high": "{nearly_as_good.high}",
    r"Nearly as good, round": "{nearly_as_good.round}",
    r"Out-of-bag sensitivity": "{corrected.out_of_bag_sensitivity}",
    r"Out-of-bag specificity": "{corrected.out_of_bag_specificity}",
    r"Confidence level": "{settings.level}",
    r"Assumed prevalence": "{settings.prevalence}",
    r"Replicates": "{settings.replicates}",
    r"Seed": "{settings.seed}",
    # Other tools
    r"Cutoff, observed score": ".* {sign} {observed}",
    r"The same cutoff, with [<>]": ".* [<>] {exclusive}",
    r"The same cutoff, as a midpoint": "{midpoint}",
    r"AUC: DeLong, guarded.*": "{guarded_auc}, p {guarded_auc.p}",
    r"AUC: DeLong, plain.*": "{plain_auc}, p {plain_auc.p}",
    r"PR area: Davis-Goadrich": "{davis_goadrich_area}",
}

# Lists in a sentence, by the words before "was": what each item is, and any p that follows them.
LISTS = {
    r"[Tt]he AUC": ("auc", None),
    r"[Tt]he AUC of \w+": ("auc", "between_groups.p"),
    r"minus that of \w+": ("difference", "interaction.p"),
    r"[Tt]he average precision": ("average_precision", None),
    r"[Ss]ensitivity": ("sensitivity", "group_gaps.sensitivity.p"),
    r"[Ss]pecificity": ("specificity", "group_gaps.specificity.p"),
    r"observed/expected ratio": ("calibration.observed_expected", None),
    r"The likelihood ratio": ("likelihood_ratio", None),
    r"the odds ratio": ("odds_ratio", None),
}
# What follows each item's number, by the kind of thing that it names.
PLACES = {
    "terms": r"for (?P<name>\w+) \([^)]+\)",
    "scores": r"for (?P<name>\w+)",
    "groups": r"in the (?P<name>\w+) subgroup",
    "zones": r"in the zone (?P<name>[^(]+) \((?P<share>[\d.]+%) of people\)",
}

# Parts of sentences, titles, legends and headings.
PHRASES = [
    r"{score} {sign} {cutoff.value}",
    r"^(Cutoff )?{sign} (\| )?{cutoff.value}$",
    r"\(n = {positives}\); negative: .* \(n = {negatives}\)",
    r"available for {people} people, of whom {positives} \({sample_prevalence}\)",
    r"{excluded} rows: .*\(({lost_positives} positive, )?{lost_negatives} negative\)",
    r"^(Note: )?Validation data: .* is missing for {lost_share_of_positives} of “present” but "
    r"{lost_share_of_negatives} of “absent”",
    r"^(Note: )?(Development data: )?“.* is missing for {development.lost_share_of_positives} of "
    r"“present” but {development.lost_share_of_negatives} of “absent”",
    r"[Aa]fter {excluded} rows were left out",
    r"the positive likelihood ratio {lr_positive}",
    r"the negative likelihood ratio {lr_negative}",
    r"counts were {tp} true positives?, {fp} false positives?, {fn} false negatives? and {tn} true",
    r"CI of the cutoff was {interval.low} (to {interval.high}|or higher)",
    r"CI of the cutoff was {interval.high} or lower",
    r"on average: the observed/expected ratio was {calibration.observed_expected}",
    r"mean predicted risk was {mean_risk}, and the observed risk {observed_risk}",
    r"intercept was {calibration.intercept}, the calibration slope {calibration.slope} and the "
    r"Brier score {calibration.brier}",
    r"net benefit was {net_benefit}, against {treat_all} for treating all",
    r"partial AUC was {partial_auc.raw} and the standardized partial AUC "
    r"{partial_auc.standardized}",
    r"partial AUC of .* was {partial_auc_difference}; p {partial_auc_difference.p}",
    r"Sensitivity at \d+% specificity was {at_specificity}",
    r"specificity at \d+% sensitivity {at_sensitivity}",
    r"(the target of|reaches) {rule_number}",
    r"points was {sensitivity_difference%}; p {sensitivity_difference.p}\) for sensitivity and "
    r"{specificity_difference%}; p {specificity_difference.p}\) for specificity",
    r"with no cross-validation, was {model.apparent_auc}",
    r"assumed prevalence of {settings.prevalence}",
    r"equal gave χ² = {overall.chi_square} on {overall.df} df, p {overall.p}",
    r"one-sided p {p_noninferior}",
    r"(, the (?:cross-validated )?AUC was|(?<!average): AUC) {auc}",
    r"(average precision|(?<!average): AP) {average_precision}",
    r"([Ss]ensitivity was|\): sensitivity|:(?: \(A\))? sens\.) {sensitivity}",
    r"(and specificity|%, specificity|, spec\.) {specificity}",
    r"PPV( was)? {ppv}",
    r"NPV {npv}",
    r"{crowd.ill} (have|are in) .*: {crowd.found} are found and {crowd.missed} missed, with "
    r"{crowd.false_alarms} false",
    r"would find {habitual.found} of the {habitual.ill}, with {habitual.false_alarms} false",
    r"At a prevalence of {development.prevalence}, that rule weighs a miss like "
    r"{development.miss_weight_of_youden} false",
    r"CI of the cutoff: {interval.low} to {interval.high}",
    r"CI of the cutoff: {interval.low} or higher",
    r"CI of the cutoff: {interval.high} or lower",
    r"of the best: {nearly_as_good.low} to {nearly_as_good.high}",
    r"(nearly as good:|Round to) {nearly_as_good.round}",
    r"(specificity of at least|a miss costs as much as) {rule_number}",
    r"a false positive costs {costs.fp} and a case missed costs {costs.fn}",
    r"[Ee]xpected cost per person(:| is| was) {cost.corrected.per_case}",
    r"apparent cost per person (is|was) {cost.per_case}",
    r"For {people} people, that (is|was) {cost.corrected.total}",
    r"advantage (is|was) {cost.corrected.saving_over_none} over calling all negative, and "
    r"{cost.corrected.saving_over_all} over",
    r"Among the {rows} people who had both scores.* was {auc_a} and that of .* {auc_b}, a "
    r"difference of {difference}(?:; (?:Holm-adjusted )?p {p_holm}| \(no test of)",
    r"The AUC of .* minus that of .* was {difference}; (Holm-adjusted )?p {p_holm}",
    r"The outcome is rare \({prevalence}\).*: {crowd.ppv} of positive",
    r"The smaller class has only {positives}",
    r"χ² = {overall.chi_square} on {overall.df} df, p {overall.p}, n = {overall.rows}",
    r"for {number_of_pairs} comparisons",
    r"the same in all subgroups\? p {gaps.p}",
    r"for {number_ranked} markers",
    r"(lies above −|margin was |margin of \| ){margin}",
    # Three or more classes
    r"{multiclass.count} classes",
    r"(were judged in |the rest \(){people} people",
    r"[Mm]acro-averaged AUC( was| is)? {multiclass.macro_auc}",
    r"micro-averaged AUC {multiclass.micro_auc}",
    r"Till’s AUC {multiclass.hand_till_auc}",
    r"ranged from {multiclass.lowest_auc} for \w+ to {multiclass.highest_auc}",
    r"their average precisions was {multiclass.macro_average_precision}",
    r"(and accuracy|an accuracy of|is right for) {multiclass.accuracy}",
    r"balanced accuracy of {multiclass.balanced_accuracy}",
    r"kappa of {multiclass.kappa}",
    r"\({multiclass.tied} \w+ tied",
    r"^Macro average: AUC {multiclass.macro_auc}",
    r"^Micro average: AUC {multiclass.micro_auc}",
    r"^Macro average: AP {multiclass.macro_average_precision}",
    r"^Micro average: AP {multiclass.micro_average_precision}",
    r"^Baseline {multiclass.baseline}",
    # What was asked for
    r"{settings.level} (CI|confidence)",
    r"{settings.replicates} stratified",
    r"at {settings.prevalence} prevalence",
    r"seed {settings.seed}",
    r"assumed? a prevalence of {settings.prevalence}(; the sample’s is {sample_prevalence})?",
    r"(specificity|sensitivity) {partial_range.low%} to {partial_range.high}",
    r"at {at_specificity.specificity} specificity",
    r"at {at_sensitivity.sensitivity} sensitivity",
    r"{model.folds}-fold",
    r", per {step}$",
    # Figures
    r"best J = {best_youden}",
    r"^sens\. {sensitivity} spec\. {specificity}",
    r"^(Assumed p|P)revalence {prevalence}$",
    r"Smoothed: slope {calibration.slope}",
    r": KS {ks}",
    r"^{any_edge_or_subgroup_auc}(; {any_edge_or_subgroup_auc})?$",
    # The window
    r"^(Test|Predicted) \+ \| {tp} \| TP \| {fp} \| FP \| {all_flagged}$",
    r"^(Test|Predicted) − \| {fn} \| FN \| {tn} \| TN \| {all_cleared}$",
    r"^Total \| {positives} \| {negatives} \| {people}$",
    r"^\d+% CI \| {interval.low} (to {interval.high}|or higher)$",
    r"^\d+% CI \| {interval.high} or lower$",
    r"^Near best \| {nearly_as_good.low}( to {nearly_as_good.high})?",
    r"^\* At a prevalence of {settings.prevalence}; the table’s is {sample_prevalence}",
    r"^Rule in . {zone_edges.0}, rule out . {zone_edges.1}",
    r"^(Specificity ≥|A miss =) \| {rule_number}",
    r"^At another prevalence \| {settings.prevalence}",
    r"Partial AUC, for \w+ from \| {partial_range.low} \| to \| {partial_range.high}",
    r"Sensitivity at a specificity of \| {at_specificity.specificity}",
    r"Specificity at a sensitivity of \| {at_sensitivity.sensitivity}",
    r"^False negatives \| {fn} rows",
]

# Digits that are no result.
CONSTANTS = [
    r"\[\d+\]|^(Figure|Table) \d+|STARD 2015|\d{4};\d+:[\w-]+|^\d+\.$",
    r"doi:10\.\S+|^Part 2: asymptotic|\b2nd ed\.|Springer; 2015",
    r"ROC Workbench [\d.]+\d|Header in row 1|type 2 in R|score \d$",
    r"Risk = 1 / \(1 \+ exp|1 for its members, and 0 for",
    r"F1|2x2|1 − specificity|1-Spec|\(ideal \d\)|slope fixed at 1|Within 5%",
    r"0\.632 estimator|near 0 or 1",
    r"Where p < 0\.001",
    r"(Of|same) 1,000|0\.5 is chance and 1 is perfect|(AUC of|cutoff of|from|under) 0\.5\b",
]
