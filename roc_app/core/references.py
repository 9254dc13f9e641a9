"""Every work that the app or its manual cites, by first author. They print in Vancouver style.

Copy each field from a source, never from memory, and add the work to docs/references.md.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Journal:
    # In its usual short form.
    name: str
    year: int
    volume: int
    pages: str

    def __str__(self) -> str:
        return f"{self.name}. {self.year};{self.volume}:{self.pages}"


@dataclass(frozen=True)
class Book:
    edition: str
    place: str
    publisher: str
    year: int

    def __str__(self) -> str:
        return f"{self.edition} ed. {self.place}: {self.publisher}; {self.year}"


@dataclass(frozen=True)
class Reference:
    # The first six, and then "et al".
    authors: str
    title: str
    published: Journal | Book
    doi: str = ""

    def __str__(self) -> str:
        title = self.title if self.title.endswith("?") else f"{self.title}."
        text = f"{self.authors}. {title} {self.published}."
        return f"{text} doi:{self.doi}" if self.doi else text


AALEN_JOHANSEN = Reference(
    "Aalen OO, Johansen S",
    "An empirical transition matrix for non-homogeneous Markov chains based on censored "
    "observations",
    Journal("Scand J Stat", 1978, 5, "141-50"),
)
AMBROISE = Reference(
    "Ambroise C, McLachlan GJ",
    "Selection bias in gene extraction on the basis of microarray gene-expression data",
    Journal("Proc Natl Acad Sci USA", 2002, 99, "6562-6"),
    "10.1073/pnas.102102699",
)
BENJAMINI = Reference(
    "Benjamini Y, Hochberg Y",
    "Controlling the false discovery rate: a practical and powerful approach to multiple testing",
    Journal("J R Stat Soc B", 1995, 57, "289-300"),
    "10.1111/j.2517-6161.1995.tb02031.x",
)
BINDER = Reference(
    "Binder DA",
    "On the variances of asymptotically normal estimators from complex surveys",
    Journal("Int Stat Rev", 1983, 51, "279-92"),
    "10.2307/1402588",
)
BLANCHE = Reference(
    "Blanche P, Dartigues JF, Jacqmin-Gadda H",
    "Estimating and comparing time-dependent areas under receiver operating characteristic curves "
    "for censored event times with competing risks",
    Journal("Stat Med", 2013, 32, "5381-97"),
    "10.1002/sim.5958",
)
STARD = Reference(
    "Bossuyt PM, Reitsma JB, Bruns DE, Gatsonis CA, Glasziou PP, Irwig L, et al",
    "STARD 2015: an updated list of essential items for reporting diagnostic accuracy studies",
    Journal("BMJ", 2015, 351, "h5527"),
    "10.1136/bmj.h5527",
)
BROOKMEYER = Reference(
    "Brookmeyer R, Crowley J",
    "A confidence interval for the median survival time",
    Journal("Biometrics", 1982, 38, "29-41"),
)
BUDERER = Reference(
    "Buderer NM",
    "Statistical methodology: I. Incorporating the prevalence of disease into the sample size "
    "calculation for sensitivity and specificity",
    Journal("Acad Emerg Med", 1996, 3, "895-900"),
    "10.1111/j.1553-2712.1996.tb03538.x",
)
CHEN_SAMUELSON = Reference(
    "Chen W, Samuelson FW",
    "The average receiver operating characteristic curve in multireader multicase imaging studies",
    Journal("Br J Radiol", 2014, 87, "20140016"),
    "10.1259/bjr.20140016",
)
CLOPPER_PEARSON = Reference(
    "Clopper CJ, Pearson ES",
    "The use of confidence or fiducial limits illustrated in the case of the binomial",
    Journal("Biometrika", 1934, 26, "404-13"),
    "10.1093/biomet/26.4.404",
)
COHEN = Reference(
    "Cohen J",
    "A coefficient of agreement for nominal scales",
    Journal("Educ Psychol Meas", 1960, 20, "37-46"),
    "10.1177/001316446002000104",
)
TRIPOD_AI = Reference(
    "Collins GS, Moons KGM, Dhiman P, Riley RD, Beam AL, Van Calster B, et al",
    "TRIPOD+AI statement: updated guidance for reporting clinical prediction models that use "
    "regression or machine learning methods",
    Journal("BMJ", 2024, 385, "e078378"),
    "10.1136/bmj-2023-078378",
)
DELONG = Reference(
    "DeLong ER, DeLong DM, Clarke-Pearson DL",
    "Comparing the areas under two or more correlated receiver operating characteristic curves: a "
    "nonparametric approach",
    Journal("Biometrics", 1988, 44, "837-45"),
    "10.2307/2531595",
)
DEMLER = Reference(
    "Demler OV, Pencina MJ, D’Agostino RB Sr",
    "Misuse of DeLong test to compare AUCs for nested models",
    Journal("Stat Med", 2012, 31, "2577-87"),
    "10.1002/sim.5328",
)
DOREY_KORN = Reference(
    "Dorey FJ, Korn EL",
    "Effective sample sizes for confidence intervals for survival probabilities",
    Journal("Stat Med", 1987, 6, "679-87"),
)
DORFMAN = Reference(
    "Dorfman DD, Alf E",
    "Maximum-likelihood estimation of parameters of signal-detection theory and determination of "
    "confidence intervals: rating-method data",
    Journal("J Math Psychol", 1969, 6, "487-96"),
    "10.1016/0022-2496(69)90019-4",
)
EFRON = Reference(
    "Efron B",
    "Estimating the error rate of a prediction rule: improvement on cross-validation",
    Journal("J Am Stat Assoc", 1983, 78, "316-31"),
    "10.2307/2288636",
)
FIRTH_1993 = Reference(
    "Firth D",
    "Bias reduction of maximum likelihood estimates",
    Journal("Biometrika", 1993, 80, "27-38"),
    "10.1093/biomet/80.1.27",
)
HAND_AND_TILL = Reference(
    "Hand DJ, Till RJ",
    "A simple generalisation of the area under the ROC curve for multiple class classification "
    "problems",
    Journal("Mach Learn", 2001, 45, "171-86"),
    "10.1023/A:1010920819831",
)
HANLEY_1982 = Reference(
    "Hanley JA, McNeil BJ",
    "The meaning and use of the area under a receiver operating characteristic (ROC) curve",
    Journal("Radiology", 1982, 143, "29-36"),
)
HARRELL_1996 = Reference(
    "Harrell FE Jr, Lee KL, Mark DB",
    "Multivariable prognostic models: issues in developing models, evaluating assumptions and "
    "adequacy, and measuring and reducing errors",
    Journal("Stat Med", 1996, 15, "361-87"),
)
HARRELL_2015 = Reference(
    "Harrell FE Jr",
    "Regression modeling strategies: with applications to linear models, logistic and ordinal "
    "regression, and survival analysis",
    Book("2nd", "Cham", "Springer", 2015),
    "10.1007/978-3-319-19425-7",
)
HEAGERTY = Reference(
    "Heagerty PJ, Lumley T, Pepe MS",
    "Time-dependent ROC curves for censored survival data and a diagnostic marker",
    Journal("Biometrics", 2000, 56, "337-44"),
    "10.1111/j.0006-341X.2000.00337.x",
)
HEINZE = Reference(
    "Heinze G, Schemper M",
    "A solution to the problem of separation in logistic regression",
    Journal("Stat Med", 2002, 21, "2409-19"),
    "10.1002/sim.1047",
)
HILLIS = Reference(
    "Hillis SL",
    "A comparison of denominator degrees of freedom methods for multiple observer ROC analysis",
    Journal("Stat Med", 2007, 26, "596-619"),
    "10.1002/sim.2532",
)
HOLM = Reference(
    "Holm S",
    "A simple sequentially rejective multiple test procedure",
    Journal("Scand J Stat", 1979, 6, "65-70"),
)
HYNDMAN_FAN = Reference(
    "Hyndman RJ, Fan Y",
    "Sample quantiles in statistical packages",
    Journal("Am Stat", 1996, 50, "361-5"),
    "10.1080/00031305.1996.10473566",
)
JANES = Reference(
    "Janes H, Pepe MS",
    "Adjusting for covariate effects on classification accuracy using the covariate-adjusted "
    "receiver operating characteristic curve",
    Journal("Biometrika", 2009, 96, "371-82"),
    "10.1093/biomet/asp002",
)
KAPLAN_MEIER = Reference(
    "Kaplan EL, Meier P",
    "Nonparametric estimation from incomplete observations",
    Journal("J Am Stat Assoc", 1958, 53, "457-81"),
    "10.1080/01621459.1958.10501452",
)
KOOPMAN = Reference(
    "Koopman PAR",
    "Confidence intervals for the ratio of two binomial proportions",
    Journal("Biometrics", 1984, 40, "513-7"),
    "10.2307/2531405",
)
KORN_GRAUBARD_1990 = Reference(
    "Korn EL, Graubard BI",
    "Simultaneous testing of regression coefficients with complex survey data: use of Bonferroni "
    "t statistics",
    Journal("Am Stat", 1990, 44, "270-6"),
    "10.2307/2684345",
)
KORN_GRAUBARD_1998 = Reference(
    "Korn EL, Graubard BI",
    "Confidence intervals for proportions with small expected number of positive counts estimated "
    "from survey data",
    Journal("Surv Methodol", 1998, 24, "193-201"),
)
LE_CESSIE = Reference(
    "le Cessie S, van Houwelingen JC",
    "Ridge estimators in logistic regression",
    Journal("Appl Stat", 1992, 41, "191-201"),
    "10.2307/2347628",
)
LEDELL = Reference(
    "LeDell E, Petersen M, van der Laan M",
    "Computationally efficient confidence intervals for cross-validated area under the ROC curve "
    "estimates",
    Journal("Electron J Stat", 2015, 9, "1583-607"),
    "10.1214/15-EJS1035",
)
LUMLEY_SCOTT = Reference(
    "Lumley T, Scott AJ",
    "Two-sample rank tests under complex sampling",
    Journal("Biometrika", 2013, 100, "831-42"),
)
MANCL = Reference(
    "Mancl LA, DeRouen TA",
    "A covariance estimator for GEE with improved small-sample properties",
    Journal("Biometrics", 2001, 57, "126-34"),
    "10.1111/j.0006-341X.2001.00126.x",
)
MCCLISH = Reference(
    "McClish DK",
    "Analyzing a portion of the ROC curve",
    Journal("Med Decis Making", 1989, 9, "190-5"),
    "10.1177/0272989X8900900307",
)
MERCALDO = Reference(
    "Mercaldo ND, Lau KF, Zhou XH",
    "Confidence intervals for predictive values with an emphasis to case-control studies",
    Journal("Stat Med", 2007, 26, "2170-83"),
    "10.1002/sim.2677",
)
METZ = Reference(
    "Metz CE, Herman BA, Shen JH",
    "Maximum likelihood estimation of receiver operating characteristic (ROC) curves from "
    "continuously-distributed data",
    Journal("Stat Med", 1998, 17, "1033-53"),
)
NEWCOMBE_1998 = Reference(
    "Newcombe RG",
    "Interval estimation for the difference between independent proportions: comparison of eleven "
    "methods",
    Journal("Stat Med", 1998, 17, "873-90"),
    "10.1002/(SICI)1097-0258(19980430)17:8<873::AID-SIM779>3.0.CO;2-I",
)
NEWCOMBE_2006 = Reference(
    "Newcombe RG",
    "Confidence intervals for an effect size measure based on the Mann-Whitney statistic. Part 2: "
    "asymptotic methods and evaluation",
    Journal("Stat Med", 2006, 25, "559-73"),
    "10.1002/sim.2324",
)
OBUCHOWSKI = Reference(
    "Obuchowski NA",
    "Nonparametric analysis of clustered ROC curve data",
    Journal("Biometrics", 1997, 53, "567-78"),
    "10.2307/2533958",
)
OBUCHOWSKI_2004 = Reference(
    "Obuchowski NA, Lieber ML, Wians FH Jr",
    "ROC curves in clinical chemistry: uses, misuses, and possible solutions",
    Journal("Clin Chem", 2004, 50, "1118-25"),
    "10.1373/clinchem.2004.031823",
)
OBUCHOWSKI_MCCLISH = Reference(
    "Obuchowski NA, McClish DK",
    "Sample size determination for diagnostic accuracy studies involving binormal ROC curve "
    "indices",
    Journal("Stat Med", 1997, 16, "1529-42"),
    "10.1002/(SICI)1097-0258(19970715)16:13<1529::AID-SIM565>3.0.CO;2-H",
)
OBUCHOWSKI_ROCKETTE = Reference(
    "Obuchowski NA, Rockette HE",
    "Hypothesis testing of diagnostic accuracy for multiple readers and multiple tests: an ANOVA "
    "approach with dependent observations",
    Journal("Commun Stat Simul Comput", 1995, 24, "285-308"),
    "10.1080/03610919508813243",
)
PENCINA_2008 = Reference(
    "Pencina MJ, D’Agostino RB Sr, D’Agostino RB Jr, Vasan RS",
    "Evaluating the added predictive ability of a new marker: from area under the ROC curve to "
    "reclassification and beyond",
    Journal("Stat Med", 2008, 27, "157-72"),
    "10.1002/sim.2929",
)
PENCINA_2011 = Reference(
    "Pencina MJ, D’Agostino RB Sr, Steyerberg EW",
    "Extensions of net reclassification improvement calculations to measure usefulness of new "
    "biomarkers",
    Journal("Stat Med", 2011, 30, "11-21"),
    "10.1002/sim.4085",
)
PUHR = Reference(
    "Puhr R, Heinze G, Nold M, Lusa L, Geroldinger A",
    "Firth’s logistic regression with rare events: accurate effect estimates and predictions?",
    Journal("Stat Med", 2017, 36, "2302-17"),
    "10.1002/sim.7273",
)
RAO_SCOTT_1984 = Reference(
    "Rao JNK, Scott AJ",
    "On chi-squared tests for multiway contingency tables with cell proportions estimated from "
    "survey data",
    Journal("Ann Stat", 1984, 12, "46-60"),
    "10.1214/aos/1176346391",
)
RAO_SCOTT = Reference(
    "Rao JNK, Scott AJ",
    "A simple method for the analysis of clustered binary data",
    Journal("Biometrics", 1992, 48, "577-85"),
    "10.2307/2532311",
)
RAO_WU = Reference(
    "Rao JNK, Wu CFJ",
    "Resampling inference with complex survey data",
    Journal("J Am Stat Assoc", 1988, 83, "231-41"),
    "10.1080/01621459.1988.10478591",
)
ROE_METZ = Reference(
    "Roe CA, Metz CE",
    "Dorfman-Berbaum-Metz method for statistical analysis of multireader, multimodality receiver "
    "operating characteristic data: validation with computer simulation",
    Journal("Acad Radiol", 1997, 4, "298-303"),
)
ROTHMAN = Reference(
    "Rothman KJ",
    "Estimation of confidence limits for the cumulative probability of survival in life table "
    "analysis",
    Journal("J Chronic Dis", 1978, 31, "557-60"),
)
SCHEIKE = Reference(
    "Scheike TH, Zhang MJ, Gerds TA",
    "Predicting cumulative incidence probability by direct binomial regression",
    Journal("Biometrika", 2008, 95, "205-20"),
)
SIMEL = Reference(
    "Simel DL, Samsa GP, Matchar DB",
    "Likelihood ratios with confidence: sample size estimation for diagnostic test studies",
    Journal("J Clin Epidemiol", 1991, 44, "763-70"),
)
TANGO = Reference(
    "Tango T",
    "Equivalence test and confidence interval for the difference in proportions for the "
    "paired-sample design",
    Journal("Stat Med", 1998, 17, "891-908"),
)
UNO = Reference(
    "Uno H, Cai T, Pencina MJ, D’Agostino RB, Wei LJ",
    "On the C-statistics for evaluating overall adequacy of risk prediction procedures with "
    "censored survival data",
    Journal("Stat Med", 2011, 30, "1105-17"),
    "10.1002/sim.4154",
)
VAN_CALSTER = Reference(
    "Van Calster B, Nieboer D, Vergouwe Y, De Cock B, Pencina MJ, Steyerberg EW",
    "A calibration hierarchy for risk models was defined: from utopia to empirical data",
    Journal("J Clin Epidemiol", 2016, 74, "167-76"),
    "10.1016/j.jclinepi.2015.12.005",
)
VICKERS = Reference(
    "Vickers AJ, Elkin EB",
    "Decision curve analysis: a novel method for evaluating prediction models",
    Journal("Med Decis Making", 2006, 26, "565-74"),
    "10.1177/0272989X06295361",
)
WELCH = Reference(
    "Welch BL",
    "On the comparison of several mean values: an alternative approach",
    Journal("Biometrika", 1951, 38, "330-6"),
    "10.2307/2332579",
)
WILSON = Reference(
    "Wilson EB",
    "Probable inference, the law of succession, and statistical inference",
    Journal("J Am Stat Assoc", 1927, 22, "209-12"),
    "10.2307/2276774",
)
WOLBERS = Reference(
    "Wolbers M, Blanche P, Koller MT, Witteman JCM, Gerds TA",
    "Concordance for prognostic models with competing risks",
    Journal("Biostatistics", 2014, 15, "526-39"),
    "10.1093/biostatistics/kxt059",
)
YOUDEN = Reference(
    "Youden WJ",
    "Index for rating diagnostic tests",
    Journal("Cancer", 1950, 3, "32-5"),
    "10.1002/1097-0142(1950)3:1<32::AID-CNCR2820030106>3.0.CO;2-3",
)
ZOU = Reference(
    "Zou GY, Donner A",
    "Construction of confidence limits about effect measures: a general approach",
    Journal("Stat Med", 2008, 27, "1693-702"),
    "10.1002/sim.3095",
)
