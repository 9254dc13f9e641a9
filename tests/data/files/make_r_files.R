# Writes the synthetic R files of the tests and the self-test. Run it from the project's folder.
small <- data.frame(y = c(1, 2, 1, 2, 1), s = c(4.5, 1, 2, 3, NA))
saveRDS(small, "resources/formats/small.rds")
save(small, file = "resources/formats/small.rdata")

kinds <- data.frame(
  group = factor(c("well", "ill", NA), levels = c("well", "ill")),
  dose = factor(c(20, 10, 100000)),
  smoker = c(TRUE, NA, FALSE),
  count = c(1L, NA, 3L),
  id = 1:3,
  code = as.character(c(7L, NA, 100000L)),
  note = c("Größe", NA, iconv("é", "UTF-8", "latin1")),
  seen = as.Date(c("2020-02-29", NA, "1969-12-31")),
  at = as.POSIXct(c("2020-02-29 13:30:00", NA, NA), tz = "UTC"),
  row.names = c("P1", "P2", "P3")
)
kinds$scaled <- scale(c(1, 2, 3))
kinds$nested <- list(1, 1:2, "a")
kinds$answer <- structure(
  c(1, 2, 9), label = "Chest pain", labels = c(Yes = 1, No = 2), na_values = 9,
  class = c("haven_labelled_spss", "haven_labelled", "vctrs_vctr", "double")
)
folder <- "tests/data/files/"
saveRDS(kinds, paste0(folder, "kinds.rds"), compress = "bzip2")
saveRDS(kinds, paste0(folder, "kinds_ascii.rds"), ascii = TRUE, compress = FALSE, version = 2)
saveRDS(list(train = small, test = kinds), paste0(folder, "list.rds"))
saveRDS(c(1.5, 2), paste0(folder, "vector.rds"))
model <- lm(s ~ y, small)
save(model, kinds, small, file = paste0(folder, "workspace.RData"), compress = "xz")
