# Recomputes a report's figures from the exports alone, with base R and psych. Prints each as "name,value".
suppressMessages(library(psych))
options(warn = 2)
setwd(commandArgs(trailingOnly = TRUE)[1])

read <- function(file) read.csv(file, fileEncoding = "UTF-8-BOM", check.names = FALSE, na.strings = "")
say <- function(value, ...) cat(sprintf("%s,%.17g\n", paste(..., sep = "/"), value), sep = "")
say_correlation <- function(x, y, ...) {
  test <- cor.test(x, y)
  say(c(test$estimate, test$conf.int), ..., c("r", "low", "high"))
}

held <- read("held-out.csv")
people <- read("study/people.csv")
ratings <- read("study/ratings.csv")
questions <- read("questions.csv")
attempts <- read("attempts.csv")
traits <- sub("_true$", "", grep("_true$", names(held), value = TRUE))
of <- function(trait, ending) held[[paste0(trait, "_", ending)]]

# Accuracy, parallel forms, and convergent against discriminant validity.
for (trait in traits) {
  score <- of(trait, "raw")
  truth <- of(trait, "true")
  say_correlation(score, truth, "accuracy", trait)
  say(sqrt(mean((of(trait, "score") - truth)^2)), "accuracy", trait, "rmse")
  say_correlation(score, of(trait, "raw_B"), "parallel", trait)
  leads <- c()
  for (other in traits) {
    rival <- of(other, "true")
    say_correlation(score, rival, "matrix", trait, other)
    if (other != trait) {
      rival <- rival * sign(cor(score, rival))
      williams <- r.test(nrow(held), r12 = cor(score, truth), r13 = cor(score, rival), r23 = cor(truth, rival))
      leads <- c(leads, williams$t)
    }
  }
  say(min(leads), "lead", trait)
}

# Item analysis of the first form.
answers <- tapply(ratings$rating, ratings[c("person", "image")], identity)[held$person, ]
people <- people[match(held$person, people$person), ]
keyed <- sweep(answers[, questions$image], 2, questions$direction, "*")
colnames(keyed) <- questions$id
for (trait in traits) {
  own <- keyed[, questions$trait == trait]
  scale <- suppressWarnings(alpha(own, warnings = FALSE))
  say(c(scale$total$raw_alpha, scale$feldt$lower.ci[[1]], scale$feldt$upper.ci[[1]]), "alpha", trait, c("r", "low", "high"))
  say(scale$item.stats$r.drop, "rest", colnames(own))
}
groups <- list(
  sex = factor(people$sex),
  age = cut(people$age, c(-Inf, quantile(people$age, 1:2 / 3, type = 1), Inf))
)
p_values <- gains <- c()
for (row in seq_len(nrow(questions))) {
  id <- questions$id[row]
  truth <- people[[questions$trait[row]]]
  say(prop.table(table(factor(answers[, questions$image[row]], 1:6))), "share", id, 1:6)
  say_correlation(keyed[, id], truth, "item", id)
  for (covariate in names(groups)) {
    known <- na.omit(data.frame(y = keyed[, id], t = truth, g = groups[[covariate]]))
    matched <- lm(y ~ t + I(t^2), known)
    uniform <- update(matched, ~ . + g)
    nonuniform <- update(uniform, ~ . + g:t)
    name <- paste("dif", id, covariate, sep = "/")
    p_values[name] <- anova(matched, nonuniform)$`Pr(>F)`[2]
    gains[name] <- summary(nonuniform)$r.squared - summary(matched)$r.squared
    say(anova(uniform, nonuniform)$`Pr(>F)`[2], name, "nonuniform_p_value")
    say(diff(range(0, coef(uniform)[-(1:3)])) / sqrt(mean((known$y - mean(known$y))^2)), name, "gap")
  }
}
say(p_values, names(p_values), "p_value")
say(gains, names(gains), "r_squared_gain")
say(p.adjust(p_values, "holm") < 0.05 & gains >= 0.015, names(gains), "flagged")

# Retest. The attempts are in the order in which they were started.
again <- duplicated(attempts$participant_id)
for (trait in traits) {
  scores <- attempts[[paste0(trait, "_score")]]
  second <- scores[again][match(attempts$participant_id[!again], attempts$participant_id[again])]
  say_correlation(scores[!again], second, "retest", trait)
  say(ICC(cbind(scores[!again], second), lmer = FALSE)$results["Single_random_raters", "ICC"], "retest", trait, "icc")
}

# A calibration's answers, in both layouts.
wide <- read("study/answers-by-picture.csv")
long <- read("study/answers.csv")
for (image in names(wide)[-1]) {
  seen <- !is.na(wide[[image]])
  say(wide[[image]][seen], "by-picture", wide$person[seen], image)
}
long <- long[!duplicated(long[c("person", "image")]), ]
say(long$answer, "answer", long$person, long$image)
