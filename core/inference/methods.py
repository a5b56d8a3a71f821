"""The ways in which intervals and tests are made, as a paper names them."""

from core.citing import Method, Reference

_WILSON = Reference(
    "Wilson, 1927",
    "Wilson EB (1927). Probable inference, the law of succession, and statistical inference. "
    "Journal of the American Statistical Association 22(158), 209–212.",
)
_DONNER = Reference(
    "Donner and Zou, 2012",
    "Donner A, Zou GY (2012). Closed-form confidence intervals for functions of the normal mean and standard "
    "deviation. Statistical Methods in Medical Research 21(4), 347–359.",
)
_DELONG = Reference(
    "DeLong et al., 1988",
    "DeLong ER, DeLong DM, Clarke-Pearson DL (1988). Comparing the areas under two or more correlated receiver "
    "operating characteristic curves: a nonparametric approach. Biometrics 44(3), 837–845.",
)
_EFRON = Reference(
    "Efron and Tibshirani, 1993",
    "Efron B, Tibshirani RJ (1993). An Introduction to the Bootstrap. New York: Chapman & Hall.",
)
_HALL = Reference(
    "Hall, 1992",
    "Hall P (1992). On the removal of skewness by transformation. "
    "Journal of the Royal Statistical Society, Series B 54(1), 221–228.",
)
_MACKINNON = Reference(
    "MacKinnon and White, 1985",
    "MacKinnon JG, White H (1985). Some heteroskedasticity-consistent covariance matrix estimators with improved "
    "finite sample properties. Journal of Econometrics 29(3), 305–325.",
)
_MCNEMAR = Reference(
    "McNemar, 1947",
    "McNemar Q (1947). Note on the sampling error of the difference between correlated proportions or percentages. "
    "Psychometrika 12(2), 153–157.",
)
_HARTIGAN = Reference(
    "Hartigan, 1969",
    "Hartigan JA (1969). Using subsample values as typical values. "
    "Journal of the American Statistical Association 64(328), 1303–1317.",
)
_OBUCHOWSKI = Reference(
    "Obuchowski, 1997",
    "Obuchowski NA (1997). Nonparametric analysis of clustered ROC curve data. Biometrics 53(2), 567–578.",
)
_BELL = Reference(
    "Bell and McCaffrey, 2002",
    "Bell RM, McCaffrey DF (2002). Bias reduction in standard errors for linear regression with multi-stage samples. "
    "Survey Methodology 28(2), 169–181.",
)
_KORN = Reference(
    "Korn and Graubard, 1998",
    "Korn EL, Graubard BI (1998). Confidence intervals for proportions with small expected number of positive counts "
    "estimated from survey data. Survey Methodology 24(2), 193–201.",
)
_HOLM = Reference(
    "Holm, 1979",
    "Holm S (1979). A simple sequentially rejective multiple test procedure. "
    "Scandinavian Journal of Statistics 6(2), 65–70.",
)
_ZOU = Reference(
    "Zou and Donner, 2008",
    "Zou GY, Donner A (2008). Construction of confidence limits about effect measures: a general approach. "
    "Statistics in Medicine 27(10), 1693–1702.",
)
_RAO = Reference(
    "Rao and Scott, 1984",
    "Rao JNK, Scott AJ (1984). On chi-squared tests for multiway contingency tables with cell proportions estimated "
    "from survey data. The Annals of Statistics 12(1), 46–60.",
)
_OPTIMISM = Reference(
    "Efron, 1983",
    "Efron B (1983). Estimating the error rate of a prediction rule: improvement on cross-validation. "
    "Journal of the American Statistical Association 78(382), 316–331.",
)
_WOODRUFF = Reference(
    "Woodruff, 1952",
    "Woodruff RS (1952). Confidence intervals for medians and other position measures. "
    "Journal of the American Statistical Association 47(260), 635–646.",
)

_WARY = " on the logit scale, widened by Sugarcube's own rule where a few unseen cases could change the figure"

WILSON = Method("Wilson's score method", (_WILSON,))
WILSON_EFFECTIVE = Method("Wilson's score method at the effective sample size", (_WILSON, _KORN))
RATIO_OF_SHARES = Method("variance recovery from two Wilson intervals", (_WILSON, _DONNER))
BOOTSTRAP = Method("the percentile bootstrap", (_EFRON,))
RESAMPLED_ERROR = Method("a resampled standard error", (_EFRON,), _WARY)
DELONG = Method("DeLong's standard error", (_DELONG,), _WARY)
LINEARISED = Method("a linearised standard error", (), _WARY)
SKEWED_T = Method("Student's t, lengthened for skewness", (_HALL,), " and, by Sugarcube's own rule, for heavy tails")
WOODRUFF = Method("Woodruff's method for a median", (_WOODRUFF,))
PLAIN_ERROR = Method("a linearised standard error")
SANDWICH = Method("HC3 sandwich standard errors", (_MACKINNON,))

PAIRED_T = Method("a paired test on the linearised standard error")
PAIRED_DELONG = Method("DeLong's paired test", (_DELONG,))
PAIRED_BOOTSTRAP = Method("a paired bootstrap", (_EFRON,))
CHOSEN_AGAIN = Method("a paired bootstrap", (_EFRON,), " that chose the cutoffs again in each resample")
PAIRED_MEDIANS = Method("variance recovery from two correlated Woodruff intervals", (_WOODRUFF, _DONNER))
MCNEMAR = Method("McNemar's exact test", (_MCNEMAR,), ", with a bootstrap interval")
T_OR_SIGN_FLIP = Method("the more conservative of a paired t-test and a sign-flip test", (_HARTIGAN,))

HOLM = Method("P-values of several comparisons were adjusted by Holm's method", (_HOLM,))
UNPAIRED = Method("Separate sets of rows were compared by variance recovery from each side's interval", (_ZOU,))
HOMOGENEITY = Method(
    "Distributions were compared by the chi-squared test of homogeneity, corrected for any weights and clusters",
    (_RAO,),
)
OPTIMISM = Method(
    "Figures expected on new data were corrected for the optimism of choosing the cutoff, by choosing it again in "
    "bootstrap resamples and applying the 0.632 rule",
    (_OPTIMISM,),
)
BY_CLUSTER = (_OBUCHOWSKI, _BELL)

SEGMENT_MARKS = Method(
    "Each segment was tested against the other rows by variance recovery from the two intervals, and shares also by "
    "Fisher's exact test, with Holm's correction over the segments",
    (_ZOU, _HOLM),
)
BACK_TEST = Method(
    "Each segment's positives were held against its mean probability by a two-sided exact binomial test. Its p-values "
    "are given as they are, and its verdicts follow Holm's correction",
    (_HOLM,),
)
IMPACT_RATIOS = Method("Ratios between groups had intervals by variance recovery from Wilson's", (_WILSON, _DONNER))
WEAK_SPOTS = Method(
    "Weak spots were sought in the values and ranges of every column and pair of columns, by one-sided exact tests at "
    "the effective sample size",
    (_RAO,),
    ", with Bonferroni's correction for the whole search",
)
