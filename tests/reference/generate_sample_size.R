# Sample sizes and powers from pROC and epiR. Run it in this folder: it writes sample_size.json.
library(pROC)
library(epiR)

one <- expand.grid(auc = c(0.6, 0.725, 0.9), ratio = c(0.5, 1, 4), power = c(0.8, 0.95),
                   alpha = c(0.05, 0.01))
one$positives <- with(one, mapply(function(auc, ratio, power, alpha) {
  power.roc.test(auc = auc, kappa = ratio, power = power, sig.level = alpha)$ncases
}, auc, ratio, power, alpha))
one$power_of_20_and_60 <- with(one, mapply(function(auc, alpha) {
  power.roc.test(auc = auc, ncases = 20, ncontrols = 60, sig.level = alpha)$power
}, auc, alpha))

two <- expand.grid(lower = c(0.7, 0.825), higher = c(0.85, 0.9), correlation = c(0, 0.4, 0.8),
                   ratio = c(1, 2))
two$positives <- with(two, mapply(function(lower, higher, correlation, ratio) {
  parameters <- list(A1 = sqrt(2) * qnorm(lower), B1 = 1, A2 = sqrt(2) * qnorm(higher), B2 = 1,
                     rn = correlation, ra = correlation, delta = higher - lower)
  power.roc.test(parameters, kappa = ratio, power = 0.8)$ncases
}, lower, higher, correlation, ratio))

accuracy <- expand.grid(type = c("se", "sp"), share = c(0.7, 0.9), prevalence = c(0.05, 0.2, 0.7),
                        half_width = c(0.05, 0.1), stringsAsFactors = FALSE)
accuracy$total <- with(accuracy, mapply(function(type, share, prevalence, half_width) {
  epi.ssdxsesp(test = share, type = type, Py = prevalence, epsilon = half_width,
               error = "absolute", nfractional = TRUE)
}, type, share, prevalence, half_width))

versions <- lapply(c(pROC = "pROC", epiR = "epiR"), function(p) as.character(packageVersion(p)))
jsonlite::write_json(list(versions = versions, one = one, two = two, accuracy = accuracy),
                     "sample_size.json", digits = 10, auto_unbox = TRUE)
