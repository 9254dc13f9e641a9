# A synthetic study of two markers in three subgroups: gaps, paired tests and calibration.
# Rscript tests/reference/generate_subgroups.R > tests/reference/subgroups.json
suppressMessages({library(pROC); library(survey)})
set.seed(16)
n <- 240
g <- sample(c("a", "b", "c"), n, TRUE)
y <- rbinom(n, 1, 0.45)
shared <- rnorm(n)
data <- data.frame(
  y, g,
  first = round(plogis(0.6 * shared + rnorm(n) + y * ifelse(g == "a", 2, 1) - 0.7), 3),
  second = round(0.6 * shared + rnorm(n) + 1.2 * y, 2),
  clinic = sample(30, n, TRUE), weight = round(runif(n, 1, 3), 1)
)
parts <- split(data, g)
data$flagged <- as.numeric(data$first >= c(a = 0.6, b = 0.5, c = 0.45)[g])

gaps <- function(class) {
  counts <- with(data[data$y == class, ], table(g, flagged))
  p <- combn(3, 2, function(pair) fisher.test(counts[pair, ])$p.value)
  list(p = p, p_holm = p.adjust(p), overall = chisq.test(counts, correct = FALSE)$p.value)
}
paired <- lapply(parts, function(part) {
  curves <- lapply(part[c("first", "second")], roc, response = part$y, direction = "<", quiet = TRUE)
  test <- roc.test(curves$first, curves$second)
  gap <- unname(test$estimate[1] - test$estimate[2])
  list(gap = gap, se = unname(gap / test$statistic), smaller = min(table(part$y)))
})
# Made-up values with each subgroup's difference, standard error and smaller class.
values <- lapply(paired, function(one) {
  one$gap + one$se * sqrt(one$smaller) * as.vector(scale(seq_len(one$smaller)))
})
calibration <- lapply(parts, function(part) list(
  observed_expected = sum(part$y) / sum(part$first),
  intercept = coef(glm(y ~ offset(qlogis(first)), binomial, part))[[1]],
  slope = coef(glm(y ~ qlogis(first), binomial, part))[[2]]
))
design <- svydesign(~clinic, weights = ~weight, data = data)
cases <- subset(design, y == 1)
by_group <- svyby(~flagged, ~g, cases, svymean, covmat = TRUE)
together <- svymean(~flagged, cases)
cat(jsonlite::toJSON(list(
  data = as.list(data), sensitivity = gaps(1), specificity = gaps(0), paired = paired,
  interaction = oneway.test(values ~ ind, stack(values))$p.value, calibration = calibration,
  survey = list(
    sensitivities = unname(coef(by_group)), correlations = unname(cov2cor(vcov(by_group))),
    together = coef(together)[[1]]
  )
), auto_unbox = TRUE, digits = 12))
