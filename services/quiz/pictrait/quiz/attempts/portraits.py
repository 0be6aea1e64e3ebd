"""What each end of each of the Big Five tends to be like. The page translates these sentence by sentence."""

from pictrait.api.quiz.v1.attempts_pb2 import Portrait

PORTRAITS = {
    ("openness", "low"): Portrait(
        shows="You tend to prefer the concrete to the theoretical, and a method that works to one that is merely new.",
        good_for="Turning a loose idea into something usable, and getting very good at one thing.",
        watch="An unfamiliar idea can look useless at first. Give it one real try before you decide.",
    ),
    ("openness", "high"): Portrait(
        shows="You tend to follow an idea to see where it leads, and to enjoy a problem more when it is a hard one.",
        good_for="Learning quickly, and finding another way when the usual one has stopped working.",
        watch="The next idea can be more tempting than finishing this one, and routine may wear on you.",
    ),
    ("conscientiousness", "low"): Portrait(
        shows="You tend to take the day as it comes, to work in bursts, and not to mind a little mess.",
        good_for="Changing course when plans fall through, and knowing when good enough is enough.",
        watch="Dull tasks can pile up until they are urgent. A deadline that someone else knows about helps.",
    ),
    ("conscientiousness", "high"): Portrait(
        shows="You tend to start early, keep things in their place, and do what you said you would.",
        good_for="Long projects, and being the person whom others can count on.",
        watch="A change of plan can bother you more than it needs to, and rest can feel like something to earn.",
    ),
    ("extraversion", "low"): Portrait(
        shows="You tend to listen before you speak, and to prefer a few people you know well to a full room.",
        good_for="Long stretches of focus, and conversations in which the other person feels heard.",
        watch="People can mistake quiet for lack of interest, and an idea that you keep to yourself goes unused.",
    ),
    ("extraversion", "high"): Portrait(
        shows="You tend to think out loud, start the conversation, and feel livelier with people around.",
        good_for="Breaking the ice, bringing people together and getting a group moving.",
        watch="Quieter people may need a pause before they join in. Leave them one.",
    ),
    ("agreeableness", "low"): Portrait(
        shows="You tend to say what you think, look after your own interests, and let people earn your trust.",
        good_for="Negotiating, making hard calls, and asking the question that everyone else is avoiding.",
        watch="What feels honest to you can sound harsh to someone else. Say what you liked, too.",
    ),
    ("agreeableness", "high"): Portrait(
        shows="You tend to notice how others are doing, assume that they mean well, and offer to help.",
        good_for="Building trust, calming a quarrel, and making people feel that they belong.",
        watch="It can be hard to say no, so your own needs may end up last.",
    ),
    ("neuroticism", "low"): Portrait(
        shows="You tend to keep an even mood, and to get over a setback without dwelling on it.",
        good_for="Thinking clearly under pressure, and steadying the people around you.",
        watch="You may wave off a real risk, or a worry that matters to someone else.",
    ),
    ("neuroticism", "high"): Portrait(
        shows="You tend to feel things strongly, and to think ahead about what could go wrong.",
        good_for="Spotting trouble early, and understanding someone who is having a hard time.",
        watch="A worry can outlast its cause. Saying it aloud to someone you trust often shrinks it.",
    ),
}
