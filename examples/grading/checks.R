# Run from this folder: minir grade checks.R submissions/
reference <- read.csv("plants.csv")

test_that("Mean height", points = 2, {
  expect_equal(mean_height, mean(reference$height))
})

test_that("Standard error", points = 3, {
  expect_equal(std_error(c(1, 2, 3, 4)), 0.6455, tolerance = 1e-3)
  expect_error(std_error("a"))
})

test_that("Regression", points = 5, {
  expect_s3_class(fit, "lm")
  expect_equal(predict(fit, data.frame(light = 5)), 16.37, tolerance = 1e-3, ignore_attr = TRUE,
               info = "Is height the response?")
})
