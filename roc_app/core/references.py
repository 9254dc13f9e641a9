"""Every work that the app cites, by first author. They print in Vancouver style."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Journal:
    # As the National Library of Medicine shortens it.
    name: str
    year: int
    volume: int
    pages: str

    def __str__(self) -> str:
        return f"{self.name} {self.year};{self.volume}:{self.pages}"


@dataclass(frozen=True)
class Book:
    edition: str
    publisher: str
    year: int

    def __str__(self) -> str:
        return f"{self.edition} ed. {self.publisher}; {self.year}"


@dataclass(frozen=True)
class Reference:
    # The first six, and then "et al".
    authors: str
    title: str
    published: Journal | Book
    doi: str = ""

    def __str__(self) -> str:
        parts = filter(None, [self.authors, self.title, str(self.published)])
        text = ". ".join(parts) + "."
        return f"{text} doi:{self.doi}" if self.doi else text


AALEN_JOHANSEN = Reference("Aalen OO, Johansen S", "", Journal("Scand J Stat", 1978, 5, "141-50"))
AMBROISE = Reference(
    "Ambroise C, McLachlan GJ", "", Journal("Proc Natl Acad Sci USA", 2002, 99, "6562-6")
)
BINDER = Reference("Binder DA", "", Journal("Int Stat Rev", 1983, 51, "279-92"))
BLANCHE = Reference(
    "Blanche P, Dartigues JF, Jacqmin-Gadda H", "", Journal("Stat Med", 2013, 32, "5381-97")
)
STARD = Reference("Bossuyt PM, Reitsma JB, Bruns DE, et al", "", Journal("BMJ", 2015, 351, "h5527"))
BROOKMEYER = Reference("Brookmeyer R, Crowley J", "", Journal("Biometrics", 1982, 38, "29-41"))
BUDERER = Reference("Buderer NM", "", Journal("Acad Emerg Med", 1996, 3, "895-900"))
CHEN_SAMUELSON = Reference("Chen W, Samuelson FW", "", Journal("Br J Radiol", 2014, 87, "20140016"))
CLOPPER_PEARSON = Reference("Clopper CJ, Pearson ES", "", Journal("Biometrika", 1934, 26, "404-13"))
COHEN = Reference("Cohen J", "", Journal("Educ Psychol Meas", 1960, 20, "37-46"))
DELONG = Reference(
    "DeLong ER, DeLong DM, Clarke-Pearson DL", "", Journal("Biometrics", 1988, 44, "837-45")
)
DEMLER = Reference(
    "Demler OV, Pencina MJ, D’Agostino RB Sr", "", Journal("Stat Med", 2012, 31, "2577-87")
)
DOREY_KORN = Reference("Dorey FJ, Korn EL", "", Journal("Stat Med", 1987, 6, "679-87"))
DORFMAN = Reference("Dorfman DD, Alf E", "", Journal("J Math Psychol", 1969, 6, "487-96"))
EFRON = Reference("Efron B", "", Journal("J Am Stat Assoc", 1983, 78, "316-31"))
FIRTH_1993 = Reference("Firth D", "", Journal("Biometrika", 1993, 80, "27-38"))
HAND_AND_TILL = Reference("Hand DJ, Till RJ", "", Journal("Mach Learn", 2001, 45, "171-86"))
HANLEY_1982 = Reference("Hanley JA, McNeil BJ", "", Journal("Radiology", 1982, 143, "29-36"))
HARRELL_1996 = Reference("Harrell FE, Lee KL, Mark DB", "", Journal("Stat Med", 1996, 15, "361-87"))
HARRELL_2015 = Reference(
    "Harrell FE", "Regression Modeling Strategies", Book("2nd", "Springer", 2015)
)
HEAGERTY = Reference(
    "Heagerty PJ, Lumley T, Pepe MS", "", Journal("Biometrics", 2000, 56, "337-44")
)
HEINZE = Reference("Heinze G, Schemper M", "", Journal("Stat Med", 2002, 21, "2409-19"))
HILLIS = Reference("Hillis SL", "", Journal("Stat Med", 2007, 26, "596-619"))
HOLM = Reference("Holm S", "", Journal("Scand J Stat", 1979, 6, "65-70"))
JANES = Reference("Janes H, Pepe MS", "", Journal("Biometrika", 2009, 96, "371-82"))
KAPLAN_MEIER = Reference("Kaplan EL, Meier P", "", Journal("J Am Stat Assoc", 1958, 53, "457-81"))
KOOPMAN = Reference("Koopman PAR", "", Journal("Biometrics", 1984, 40, "513-7"))
KORN_GRAUBARD_1990 = Reference("Korn EL, Graubard BI", "", Journal("Am Stat", 1990, 44, "270-6"))
KORN_GRAUBARD_1998 = Reference(
    "Korn EL, Graubard BI", "", Journal("Surv Methodol", 1998, 24, "193-201")
)
LE_CESSIE = Reference(
    "le Cessie S, van Houwelingen JC", "", Journal("Appl Stat", 1992, 41, "191-201")
)
LEDELL = Reference(
    "LeDell E, Petersen M, van der Laan M", "", Journal("Electron J Stat", 2015, 9, "1583-607")
)
MANCL = Reference("Mancl LA, DeRouen TA", "", Journal("Biometrics", 2001, 57, "126-34"))
MCCLISH = Reference("McClish DK", "", Journal("Med Decis Making", 1989, 9, "190-5"))
MERCALDO = Reference("Mercaldo ND, Lau KF, Zhou XH", "", Journal("Stat Med", 2007, 26, "2170-83"))
METZ = Reference("Metz CE, Herman BA, Shen JH", "", Journal("Stat Med", 1998, 17, "1033-53"))
NEWCOMBE_1998 = Reference("Newcombe RG", "", Journal("Stat Med", 1998, 17, "873-90"))
NEWCOMBE_2006 = Reference("Newcombe RG", "", Journal("Stat Med", 2006, 25, "559-73"))
OBUCHOWSKI_2004 = Reference(
    "Obuchowski NA, Lieber ML, Wians FH", "", Journal("Clin Chem", 2004, 50, "1118-25")
)
OBUCHOWSKI_MCCLISH = Reference(
    "Obuchowski NA, McClish DK", "", Journal("Stat Med", 1997, 16, "1529-42")
)
OBUCHOWSKI_ROCKETTE = Reference(
    "Obuchowski NA, Rockette HE", "", Journal("Commun Stat Simul Comput", 1995, 24, "285-308")
)
OBUCHOWSKI = Reference("Obuchowski NA", "", Journal("Biometrics", 1997, 53, "567-78"))
PENCINA_2008 = Reference(
    "Pencina MJ, D’Agostino RB Sr, D’Agostino RB Jr, Vasan RS",
    "",
    Journal("Stat Med", 2008, 27, "157-72"),
)
PENCINA_2011 = Reference(
    "Pencina MJ, D’Agostino RB Sr, Steyerberg EW", "", Journal("Stat Med", 2011, 30, "11-21")
)
PUHR = Reference("Puhr R, Heinze G, Nold M, et al", "", Journal("Stat Med", 2017, 36, "2302-17"))
RAO_SCOTT = Reference("Rao JNK, Scott AJ", "", Journal("Biometrics", 1992, 48, "577-85"))
RAO_WU = Reference("Rao JNK, Wu CFJ", "", Journal("J Am Stat Assoc", 1988, 83, "231-41"))
ROTHMAN = Reference("Rothman KJ", "", Journal("J Chronic Dis", 1978, 31, "557-60"))
SCHEIKE = Reference("Scheike TH, Zhang MJ, Gerds TA", "", Journal("Biometrika", 2008, 95, "205-20"))
SIMEL = Reference(
    "Simel DL, Samsa GP, Matchar DB", "", Journal("J Clin Epidemiol", 1991, 44, "763-70")
)
TANGO = Reference("Tango T", "", Journal("Stat Med", 1998, 17, "891-908"))
UNO = Reference(
    "Uno H, Cai T, Pencina MJ, D’Agostino RB, Wei LJ", "", Journal("Stat Med", 2011, 30, "1105-17")
)
VAN_CALSTER = Reference(
    "Van Calster B, Nieboer D, Vergouwe Y, et al",
    "",
    Journal("J Clin Epidemiol", 2016, 74, "167-76"),
)
VICKERS = Reference("Vickers AJ, Elkin EB", "", Journal("Med Decis Making", 2006, 26, "565-74"))
WELCH = Reference("Welch BL", "", Journal("Biometrika", 1951, 38, "330-6"))
WILSON = Reference("Wilson EB", "", Journal("J Am Stat Assoc", 1927, 22, "209-12"))
WOLBERS = Reference(
    "Wolbers M, Blanche P, Koller MT, Witteman JCM, Gerds TA",
    "",
    Journal("Biostatistics", 2014, 15, "526-39"),
)
YOUDEN = Reference("Youden WJ", "", Journal("Cancer", 1950, 3, "32-5"))
ZOU = Reference("Zou GY, Donner A", "", Journal("Stat Med", 2008, 27, "1693-702"))
