// The way from photos to a quiz. Each key names the step's module.

const isInvited = (study) => study.people > 0 || study.calibrations.some(({ simulated }) => !simulated);

export const STEPS = {
  photos: { title: "Add photos", isDone: (study) => study.images > 0 },
  gallery: { title: "Review pictures", isDone: (study) => study.calibrations.length > 0 || study.people > 0 },
  invite: { title: "Invite people", isDone: isInvited },
  answers: { title: "Watch answers", isDone: (study) => study.build_count > 0 || study.people > 0 },
  build: { title: "Build the quiz", isDone: (study) => study.build_count > 0 },
};

export const nextStep = (study) => Object.keys(STEPS).find((step) => !STEPS[step].isDone(study)) ?? "build";
