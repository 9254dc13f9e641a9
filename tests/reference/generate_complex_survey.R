# Writes complex_survey.json: a synthetic sample with weights, strata and clusters, and what the
# package survey makes of it.
# Run from the project's root: Rscript tests/reference/generate_complex_survey.R
suppressMessages(library(survey))
set.seed(7)
cluster <- rep(1:130, sample(2:4, 130, replace = TRUE))
n <- length(cluster)
shared <- rnorm(130)[cluster]
d <- data.frame(cluster = cluster, stratum = findInterval(cluster, c(1, 3, 40, 80)))
d$y <- as.integer(rnorm(n) + 0.5 * shared > 0)
d$a <- round(d$y + 0.6 * shared + rnorm(n), 1)
d$b <- round(d$a + rnorm(n), 1)
d$w <- round(runif(n, 2, 4) + d$stratum / 2, 2)
d$kept <- as.integer(runif(n) < 0.8)

# An AUC, and each row's influence on it for each unit of weight.
auc_of <- function(score, used) {
  ill <- d$w * d$y * used
  well <- d$w * (1 - d$y) * used
  beats <- outer(score, score, ">") + outer(score, score, "==") / 2
  placed <- ifelse(d$y == 1, beats %*% well / sum(well), t(beats) %*% ill / sum(ill))
  auc <- sum(ill * placed) / sum(ill)
  list(value = auc, z = used * (placed - auc) / ifelse(d$y == 1, sum(ill), sum(well)))
}
a <- auc_of(d$a, 1)
b <- auc_of(d$b, 1)
part <- auc_of(d$a, d$kept)

results <- function(ids, strata) {
  design <- svydesign(ids = ids, strata = strata, weights = ~w, data = d)
  se <- function(z) as.numeric(SE(svytotal(z, design)))
  share <- function(hit, among) {
    rows <- update(design, hit = as.integer(hit))[among, ]
    found <- svyciprop(~hit, rows, method = "xlogit", df = degf(design))
    c(as.numeric(found), as.numeric(confint(found)))
  }
  flagged <- d$a >= 0.5
  list(
    df = degf(design),
    auc = c(a$value, se(a$z)),
    auc_of_kept = c(part$value, se(part$z)),
    difference = c(a$value - b$value, se(a$z - b$z)),
    shares = list(
      sensitivity = share(flagged, d$y == 1), specificity = share(!flagged, d$y == 0),
      ppv = share(d$y == 1, flagged), npv = share(d$y == 0, !flagged)
    )
  )
}
found <- list(
  data = as.list(d),
  clusters = results(~cluster, NULL),
  strata = results(~1, ~stratum),
  both = results(~cluster, ~stratum)
)
writeLines(jsonlite::toJSON(found, digits = 12, auto_unbox = TRUE), "tests/reference/complex_survey.json")
