# Synthetic ratings, and their binormal fits by ordinal::clm with a scale term.
# Rscript tests/reference/generate_binormal.R > tests/reference/binormal.json
library(ordinal)
set.seed(6)

fit <- function(positives, negatives, mean, sd, cuts) {
  ill <- rep(1:0, c(positives, negatives))
  rating <- findInterval(c(rnorm(positives, mean, sd), rnorm(negatives)), cuts)
  data <- data.frame(ill, rating = factor(rating))
  model <- clm(rating ~ ill, scale = ~ill, data = data, link = "probit",
               control = clm.control(gradTol = 1e-10))
  shift <- model$beta[[1]]
  b <- exp(-model$zeta[[1]])
  last <- length(coef(model)) - 1:0
  se <- function(slopes) sqrt(drop(slopes %*% vcov(model)[last, last] %*% slopes))
  length <- sqrt(1 + b^-2)
  counts <- table(ill, rating)
  expected <- predict(model, data.frame(ill = 0:1))$fit * rowSums(counts)
  list(
    negatives = as.vector(counts[1, ]), positives = as.vector(counts[2, ]),
    a = shift * b, a_se = se(c(b, -shift * b)), b = b, b_se = se(c(0, -b)),
    auc = pnorm(shift / length),
    auc_se = se(dnorm(shift / length) * c(1 / length, -shift / b^2 / length^3)),
    chi_square = sum((counts - expected)^2 / expected)
  )
}

fits <- list(
  fit(50, 60, 1.5, 1.4, c(-0.3, 0.4, 1, 1.8)),
  fit(25, 400, 1, 0.7, c(-1, -0.4, 0, 0.5, 0.9, 1.3, 2)),
  fit(80, 80, -0.6, 2, c(-1, 0, 1)),
  fit(40, 40, 1, 1, c(0, 1))
)
cat(jsonlite::toJSON(list(ordinal = format(packageVersion("ordinal")), fits = fits),
                     auto_unbox = TRUE, digits = 10, pretty = TRUE), "\n", sep = "")
