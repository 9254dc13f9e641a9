# Writes survival.json: a synthetic follow-up study with ties of every kind, and what R makes of it.
# Run from the project's root: Rscript tests/reference/generate_survival.R
suppressMessages({
  library(jsonlite)
  library(survival)
  library(cmprsk)
})

set.seed(20270104)
n <- 160
frailty <- rnorm(n)
ends <- cbind(runif(n, 1, 16), rexp(n, 0.1 * exp(frailty)), rexp(n, 0.04))
data <- data.frame(time = ceiling(apply(ends, 1, min)), status = apply(ends, 1, which.min) - 1,
                   a = round(frailty + 0.5 * rnorm(n), 1), b = round(frailty + 1.2 * rnorm(n)),
                   site = sample(30, n, replace = TRUE))
data$event <- as.numeric(data$status == 1)
# Those with a competing event never have the event, and so outlast everybody.
data$endless <- ifelse(data$status == 2, 99, data$time)
data$low <- data$a < 0.3
data$zone <- cut(-data$a, c(-Inf, -0.8, 0.5, Inf))
horizons <- c(5, 2, 9)

c_index <- function(time, ...) {
  found <- lapply(c("a", "b"), function(score) {
    concordance(Surv(time, data$event) ~ data[[score]], reverse = TRUE, influence = 1, ...)
  })
  gap <- found[[1]]$dfbeta - found[[2]]$dfbeta
  list(value = sapply(found, coef), se = sapply(found, function(x) sqrt(x$var)),
       difference_se = sqrt(sum(gap^2)))
}

risks <- function(fit, column) {
  found <- summary(fit, times = sort(horizons))
  risk <- if (column) found$pstate[, column] else 1 - found$surv
  se <- if (column) found$std.err[, column] else found$std.err
  list(risk = risk, se = se, at_risk = found$n.risk)
}

kaplan_meier <- survfit(Surv(time, event) ~ low, data)
gray <- timepoints(cuminc(data$time, data$status, data$low), sort(horizons))
write_json(list(
  versions = sapply(c("survival", "cmprsk"), function(x) format(packageVersion(x)), simplify = FALSE),
  data = as.list(data[c("time", "status", "event", "a", "b", "site")]),
  harrell = c_index(data$time),
  uno = c_index(data$time, timewt = "n/G2", ymax = horizons[1]),
  harrell_competing = c_index(data$endless),
  harrell_clustered = c_index(data$time, cluster = data$site),
  kaplan_meier = risks(kaplan_meier, 0),
  kaplan_meier_clustered = risks(survfit(Surv(time, event) ~ low, data, cluster = site), 0),
  aalen_johansen = risks(survfit(Surv(time, factor(status)) ~ low, data), 2),
  cuminc = c(t(gray$est[1:2, ])),
  medians = unname(summary(kaplan_meier)$table[, "median"]),
  log_rank = survdiff(Surv(time, event) ~ low, data)$chisq,
  log_rank_zones = survdiff(Surv(time, event) ~ zone, data)$chisq
), "tests/reference/survival.json", digits = 12, auto_unbox = TRUE)
