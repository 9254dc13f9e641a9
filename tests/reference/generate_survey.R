# Writes survey.json: a synthetic weighted sample, and what R's survey package makes of it.
# Run from the project's root: Rscript tests/reference/generate_survey.R
suppressMessages({
  library(jsonlite)
  library(survey)
})

set.seed(20270103)
n <- 150
y <- rbinom(n, 1, 0.4)
shared <- rnorm(n)
risk <- function(shift) round(plogis(shift * y - 1 + 0.6 * shared + 0.8 * rnorm(n)), 2)
data <- data.frame(y = y, a = risk(1.4), b = risk(0.8),
                   w = round(exp(0.6 * rnorm(n) - 0.3 * shared), 3))
data$a_flags <- as.numeric(data$a >= 0.4)
data$b_flags <- as.numeric(data$b >= 0.3)
# svyranktest's mid-rank of tied rows depends on their order, so the ranks are formed here.
data$rank <- with(data, sapply(a, function(x) sum(w[a < x]) + sum(w[a == x]) / 2))
design <- svydesign(ids = ~1, weights = ~w, data = data)
# survey's default df counts only a subset's rows.
df <- degf(design)

share <- function(formula, among) {
  found <- svyciprop(formula, among, method = "xlogit", df = df)
  c(as.numeric(found), as.numeric(confint(found)))
}

mean_and_se <- function(formula, among) {
  found <- svymean(formula, among)
  c(as.numeric(coef(found)), as.numeric(SE(found)))
}

last_coefficient <- function(formula) {
  fit <- svyglm(formula, design, family = quasibinomial(), control = list(epsilon = 1e-12))
  c(tail(as.numeric(coef(fit)), 1), tail(as.numeric(SE(fit)), 1))
}

# The AUC over all pairs. Its influence values are numerical derivatives by each row's weight.
auc <- function(score, w) {
  wins <- outer(score[y == 1], score[y == 0], function(p, q) (p > q) + (p == q) / 2)
  as.numeric(w[y == 1] %*% wins %*% w[y == 0]) / (sum(w[y == 1]) * sum(w[y == 0]))
}

linearised <- function(statistic) {
  influence <- sapply(seq_len(n), function(row) {
    step <- replace(numeric(n), row, 1e-5)
    (statistic(data$w + step) - statistic(data$w - step)) / 2e-5
  })
  c(statistic(data$w), as.numeric(SE(svytotal(influence, design))))
}

values <- list(
  version = as.character(packageVersion("survey")),
  data = data[c("y", "a", "b", "w")],
  auc = linearised(function(w) auc(data$a, w)),
  auc_difference = linearised(function(w) auc(data$a, w) - auc(data$b, w)),
  shares = list(
    sensitivity = share(~a_flags, subset(design, y == 1)),
    specificity = share(~I(1 - a_flags), subset(design, y == 0)),
    ppv = share(~y, subset(design, a_flags == 1)),
    npv = share(~I(1 - y), subset(design, a_flags == 0)),
    accuracy = share(~I(as.numeric(y == a_flags)), design)
  ),
  log_odds_ratio = last_coefficient(a_flags ~ y),
  sensitivity_difference = mean_and_se(~I(a_flags - b_flags), subset(design, y == 1)),
  brier = mean_and_se(~I((a - y)^2), design),
  intercept = last_coefficient(y ~ offset(qlogis(a))),
  slope = last_coefficient(y ~ qlogis(a)),
  rank_test_t = summary(svyglm(rank ~ y, design))$coefficients["y", "t value"]
)
write_json(values, "tests/reference/survey.json", auto_unbox = TRUE, digits = NA,
           dataframe = "columns")
