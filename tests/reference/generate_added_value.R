# Nested models of the synthetic survey in fitting.json: their tests, the IDI and the NRI.
# Run from the project's root: Rscript tests/reference/generate_added_value.R
suppressMessages({
  library(jsonlite)
  library(Hmisc)
  library(survey)
})
data <- as.data.frame(read_json("tests/reference/fitting.json", simplifyVector = TRUE)$data)
fit <- function(formula) glm(formula, binomial(), data, control = list(epsilon = 1e-13))
small <- fit(y ~ z)
large <- fit(y ~ z + x + site)
ratio <- anova(small, large, test = "Chisq")[2, ]
gain <- improveProb(fitted(small), fitted(large), data$y)
category <- function(model) findInterval(fitted(model), c(0.3, 0.5)) / 2
by_category <- improveProb(category(small), category(large), data$y)
nri <- function(found) with(found, rbind(c(nri, se.nri), c(nri.ev, se.nri.ev), c(nri.ne, se.nri.ne)))

design <- svydesign(ids = ~patient, strata = ~region, weights = ~w, data = data)
weighted <- function(formula) {
  svyglm(formula, design, family = quasibinomial(), control = list(epsilon = 1e-13))
}
wald <- regTermTest(weighted(y ~ z + x + site), ~ x + site)
rise <- fitted(weighted(y ~ z + x + site)) - fitted(weighted(y ~ z))
idi <- svyglm(rise ~ y, update(design, rise = rise))

values <- list(
  versions = sapply(c("Hmisc", "survey"), function(name) format(packageVersion(name))),
  likelihood_ratio = c(ratio$Deviance, ratio$Df, ratio$`Pr(>Chi)`),
  idi = c(gain$idi, gain$se.idi),
  continuous_nri = nri(gain),
  category_nri = nri(by_category),
  survey_wald = as.numeric(wald$Ftest) * wald$df,
  survey_idi = unname(summary(idi)$coefficients["y", 1:2])
)
write_json(values, "tests/reference/added_value.json", auto_unbox = TRUE, digits = NA)
