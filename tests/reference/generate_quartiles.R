# Synthetic samples of every size from 1 to 13 in each class, with ties, and their quartiles.
# Rscript tests/reference/generate_quartiles.R > tests/reference/quartiles.json
set.seed(18)
shares <- c(0.25, 0.5, 0.75)
samples <- lapply(1:13, function(size) {
  data <- data.frame(y = rep(1:0, c(size, 14 - size)), x = round(rnorm(14, 5, 2), 1),
                     count = sample(4, 14, TRUE), weight = round(runif(14, 0.5, 9), 3))
  in_each <- function(of) lapply(list(positives = 1, negatives = 0), function(y) unname(of(data$y == y)))
  list(
    data = data,
    plain = in_each(function(rows) quantile(data$x[rows], shares, type = 2)),
    counted = in_each(function(rows) quantile(rep(data$x[rows], data$count[rows]), shares, type = 2)),
    # svyquantile skips the lowest value where that alone holds the share, so rows are repeated.
    weighted = in_each(function(rows) quantile(rep(data$x[rows], round(1000 * data$weight[rows])), shares, type = 2))
  )
})
cat(jsonlite::toJSON(samples, digits = NA, dataframe = "columns"), "\n")
