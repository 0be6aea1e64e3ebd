"""The quiz service's own settings."""

from pydantic import Field, PositiveFloat, PositiveInt

from pictrait.runtime.settings import EnvironmentSettings


class QuizSettings(EnvironmentSettings):
    attempt_calls_per_second: PositiveFloat = Field(
        default=50, description="The steady rate of calls on one attempt. By default 1,000 may come at once."
    )
    max_waiting_answers: PositiveInt = Field(default=2000, description="How many answers may wait to be written.")
