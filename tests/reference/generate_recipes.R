# Writes recipes.json: a synthetic study, and R's splines, Firth's fits and ridge fits for it.
# Run from the project's root: Rscript tests/reference/generate_recipes.R
suppressMessages({
  library(jsonlite)
  library(brglm2)
  library(glmnet)
  library(rms)
})

set.seed(20270105)
n <- 260
age <- round(rnorm(n, 60, 12))
marker <- round(exp(rnorm(n, 6.5, 1.1)))
bmi <- round(rnorm(n, 27, 4), 1)
y <- rbinom(n, 1, plogis(-0.7 + 0.04 * (age - 60) + 0.6 * (log(marker) - 6.5) + 0.04 * (bmi - 27)^2))
data <- data.frame(
  age, marker, bmi, y,
  site = sample(c("east", "north", "west"), n, replace = TRUE),
  # Only positives have it, so it separates.
  sign = y * rbinom(n, 1, 0.12),
  w = round(runif(n, 1, 4), 2)
)

spline <- function(data, shares) {
  knots <- unname(quantile(data$bmi, shares, type = 1))
  quartiles <- unname(quantile(data$bmi, c(0.25, 0.75), type = 1))
  data$doublings <- log2(data$marker)
  formula <- bquote(y ~ rcs(bmi, .(knots)) + doublings)
  fit <- lrm(eval(formula), data, eps = 1e-12)
  gap <- contrast(fit, list(bmi = quartiles[2], doublings = 9), list(bmi = quartiles[1], doublings = 9))
  list(
    knots = knots, quartiles = quartiles, coefficients = unname(coef(fit)),
    tests = unname(unclass(anova(fit))[1:2, ]),
    odds_ratio = unname(exp(c(gap$Contrast, gap$Lower, gap$Upper)))
  )
}

firth <- function(data, weights) {
  data$weights <- weights
  fit <- suppressWarnings(glm(
    y ~ age + sign + site, binomial, data, weights = weights,
    method = "brglmFit", type = "AS_mean", epsilon = 1e-12
  ))
  unname(summary(fit)$coefficients[, 1:2])
}

ridge <- function(x, y, weights) {
  penalties <- c(100, 10, 1)
  fit <- glmnet(x, y, "binomial", weights, alpha = 0, lambda = penalties / nrow(x), thresh = 1e-20, maxit = 1e8)
  list(penalties = penalties, coefficients = unname(t(as.matrix(coef(fit)))))
}

narrow <- as.matrix(data[c("age", "marker", "bmi", "sign")])
wide <- matrix(round(rnorm(24 * 40), 1), 24)
results <- list(
  data = as.list(data), wide = wide,
  four_knots = spline(data, c(0.05, 0.35, 0.65, 0.95)),
  three_knots = spline(data[1:120, ], c(0.1, 0.5, 0.9)),
  firth = firth(data[1:80, ], 1),
  firth_weighted = firth(data, data$w / mean(data$w)),
  ridge = ridge(narrow, y, rep(1, n)),
  ridge_weighted = ridge(narrow, y, data$w),
  ridge_wide = ridge(wide, y[1:24], rep(1, 24))
)
write_json(results, "tests/reference/recipes.json", digits = 12, auto_unbox = TRUE)
