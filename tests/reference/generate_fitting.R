# Writes fitting.json: a synthetic survey with follow-up, and R's models, subgroups, classes and
# calibration for it. Run from the project's root: Rscript tests/reference/generate_fitting.R
suppressMessages({
  library(jsonlite)
  library(survey)
  library(survival)
  library(riskRegression)
})

set.seed(20270104)
n <- 200
patient <- sort(c(1:40, sample(40, n - 40, replace = TRUE)))
by_patient <- function() rnorm(40)[patient]
x <- round(0.7 * by_patient() + 0.7 * rnorm(n), 2)
z <- round(by_patient(), 1)
latent <- x + 0.4 * z + 0.7 * by_patient() + rlogis(n)
event_time <- rexp(n, 0.15 * exp(0.8 * x))
censored_at <- rexp(n, 0.12)
data <- data.frame(
  patient, x, z,
  region = patient %% 3,
  w = round(exp(0.4 * by_patient() + 0.3 * rnorm(n)), 3),
  site = sample(c("left", "middle", "right"), n, replace = TRUE),
  y = as.numeric(latent > 0.4),
  grade = as.character(cut(latent, c(-Inf, -1, 1, Inf), c("low", "mid", "high"))),
  risk = round(plogis(x - 0.3), 2),
  other = round(plogis(x + rnorm(n)), 2),
  p_low = round(plogis(-x + rnorm(n)), 2),
  p_mid = round(plogis(-abs(x) + rnorm(n)), 2),
  years = round(pmin(event_time, censored_at), 5),
  died = as.numeric(event_time <= censored_at)
)
design <- svydesign(ids = ~patient, strata = ~region, weights = ~w, data = data)

fit <- function(formula, design) {
  svyglm(formula, design, family = quasibinomial(), control = list(epsilon = 1e-13))
}
coefficients_of <- function(design) {
  model <- fit(y ~ x + z + site, design)
  unname(summary(model)$coefficients[, 1:2])
}
last <- function(found) c(tail(as.numeric(coef(found)), 1), tail(as.numeric(SE(found)), 1))

auc <- function(score, positive, negative, w) {
  wins <- outer(score[positive], score[negative], function(p, q) (p > q) + (p == q) / 2)
  as.numeric(w[positive] %*% wins %*% w[negative]) / (sum(w[positive]) * sum(w[negative]))
}

# Influence values are numerical derivatives by each row's weight.
linearised <- function(statistics) {
  influence <- t(sapply(seq_len(n), function(row) {
    step <- replace(numeric(n), row, 1e-5)
    (statistics(data$w + step) - statistics(data$w - step)) / 2e-5
  }))
  list(values = unname(statistics(data$w)), covariance = unname(vcov(svytotal(influence, design))))
}

by_site <- function(w) {
  sapply(c("left", "middle", "right"), function(site) {
    auc(data$x, data$site == site & data$y == 1, data$site == site & data$y == 0, w)
  })
}

scores <- list(low = data$p_low, mid = data$p_mid, high = data$risk)
by_class <- function(w) {
  grades <- names(scores)
  pairs <- subset(expand.grid(a = grades, b = grades, stringsAsFactors = FALSE), a != b)
  c(mean(sapply(grades, function(a) auc(scores[[a]], data$grade == a, data$grade != a, w))),
    mean(mapply(function(a, b) auc(scores[[a]], data$grade == a, data$grade == b, w),
                pairs$a, pairs$b)))
}

ranks <- with(data, sapply(risk, function(r) sum(w[risk < r]) + sum(w[risk == r]) / 2))
at_horizon <- wglm(regressor.event = ~x + z, formula.censor = Surv(years, died == 0) ~ 1,
                   times = 4, data = data, product.limit = TRUE)

values <- list(
  versions = sapply(c("survey", "riskRegression"), function(p) as.character(packageVersion(p))),
  data = data,
  survey_model = coefficients_of(design),
  clustered_model = coefficients_of(svydesign(ids = ~patient, weights = ~1, data = data)),
  weighted_model = coefficients_of(svydesign(ids = ~1, weights = ~w, data = data)),
  horizon_model = unname(cbind(coef(at_horizon), sqrt(colSums(lava::iid(at_horizon)^2)))),
  died_by_4 = 1 - summary(survfit(Surv(years, died) ~ 1, data), times = 4)$surv,
  subgroups = linearised(by_site),
  classes = linearised(by_class),
  intercept = last(fit(y ~ offset(qlogis(risk)), design)),
  slope = last(fit(y ~ qlogis(risk), design)),
  brier = last(svymean(~I((risk - y)^2), design)),
  observed_expected = last(svyratio(~y, ~risk, design)),
  sensitivity_difference = last(
    svymean(~I((risk >= 0.4) - (other >= 0.5)), subset(design, y == 1))
  ),
  rank_test_t = summary(svyglm(ranks ~ y, update(design, ranks = ranks)))$coefficients["y", "t value"]
)
write_json(values, "tests/reference/fitting.json", auto_unbox = TRUE, digits = 10,
           dataframe = "columns")
