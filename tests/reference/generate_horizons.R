# Makes horizons.json: a synthetic follow-up, and riskRegression's time-dependent AUCs.
# Run from this folder: Rscript generate_horizons.R
suppressMessages({ library(riskRegression); library(prodlim); library(survival) })

set.seed(15)
n <- 160
a <- round(rnorm(n), 1)
b <- round(0.6 * a + rnorm(n), 1)
# Whole times, so that events, censorings and horizons tie.
latent <- ceiling(cbind(rexp(n, 0.08), rexp(n, 0.1 * exp(0.9 * a)), rexp(n, 0.04)))
time <- apply(latent, 1, min)
ending <- apply(latent, 1, which.min) - 1
horizons <- c(2, 5, 9)

judge <- function(status) {
  found <- Score(
    list(a = a, b = b), Hist(time, status) ~ 1, data.frame(time, status),
    times = horizons, metrics = "auc", null.model = FALSE, cause = 1
  )$AUC
  list(
    a = found$score[model == "a", .(AUC, se)],
    b = found$score[model == "b", .(AUC, se)],
    b_less_a = found$contrasts[, .(delta.AUC, se)]
  )
}

jsonlite::write_json(
  list(
    riskRegression = as.character(packageVersion("riskRegression")),
    a = a, b = b, time = time, ending = ending, horizons = horizons,
    competing = judge(ending), censored = judge(as.numeric(ending == 1))
  ),
  "horizons.json", digits = NA, auto_unbox = TRUE, dataframe = "values"
)
