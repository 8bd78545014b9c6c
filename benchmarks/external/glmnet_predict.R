# For each folder named on standard input: fit cv.glmnet with its defaults, and predict the test rows at lambda.min.
# Files are raw doubles, and matrices go by columns. `answers` has, for each alpha, the CPU seconds and the predictions.
suppressMessages(library(glmnet))
requests <- file("stdin", "r")
cat("ready\n")
while (length(folder <- readLines(requests, 1))) {
  read <- function(name) readBin(file.path(folder, name), "double", file.size(file.path(folder, name)) / 8)
  family <- readLines(requests, 1)
  folds <- read("folds") + 1
  X <- matrix(read("X"), length(folds))
  test <- matrix(read("test"), ncol = ncol(X))
  # glmnet refuses a time of 0, and a shift changes no risk set.
  y <- switch(family, cox = cbind(time = read("time") + 1, status = read("y")), gaussian = read("y"), factor(read("y")))
  answers <- sapply(read("alphas"), function(alpha) {
    used <- system.time(
      fit <- suppressWarnings(cv.glmnet(X, y, family = family, alpha = alpha, weights = read("weights"), foldid = folds)),
      gcFirst = FALSE
    )
    predicted <- predict(fit, test, s = "lambda.min", type = if (is.factor(y) && !read("scores")) "class" else "link")
    c(used[["user.self"]] + used[["sys.self"]], as.numeric(predicted))
  })
  writeBin(as.vector(answers), file.path(folder, "answers"))
  cat("done\n")
}
