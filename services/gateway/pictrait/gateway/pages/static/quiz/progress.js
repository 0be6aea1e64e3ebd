// An attempt's progress is `{questions, answered, total, result}`: the questions known so far, of which the first
// `answered` have their `chosen` options. These functions return a new one, and follow the server's rules.

/** The current question gets `next`: for each of its options, the question that follows, if the server names it. */
export function progressOf({ history, question, next_questions, upcoming, answered, total, result }) {
  const current = question ? [{ ...question, next: next_questions }] : [];
  return { questions: [...history, ...current, ...upcoming], answered, total, result };
}

export function isSameChoice(first, second) {
  return first.length === second.length && first.every((id) => second.includes(id));
}

/** `following` is the question that this answer leads to, if the server has named it ahead. */
export function withAnswer(progress, { id, options, following }) {
  const position = positionOf(progress, id);
  if (position < 0) return progress;
  const question = progress.questions[position];
  const isAnswered = position < progress.answered;
  if (isAnswered && isSameChoice(question.chosen, options)) return progress;
  const questions = progress.questions.with(position, { ...question, chosen: options });
  if (!question.adaptive) return { ...progress, questions, answered: Math.max(progress.answered, position + 1) };
  const kept = questions.slice(0, position + 1);
  return { ...progress, questions: following ? [...kept, following] : kept, answered: position + 1 };
}

/** A draft is a choice that is not confirmed yet, so its question is the one to answer now. */
export function withDraft(progress, { id, options }) {
  const position = positionOf(progress, id);
  if (position < 0) return progress;
  const question = progress.questions[position];
  if (position < progress.answered && !question.adaptive) return progress;
  const questions = progress.questions.with(position, { ...question, chosen: options });
  if (question.adaptive) questions.length = position + 1;
  return { ...progress, questions, answered: Math.min(progress.answered, position) };
}

function positionOf({ questions }, id) {
  return questions.findIndex((question) => question.id === id);
}
