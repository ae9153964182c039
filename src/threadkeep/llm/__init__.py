"""The optional model: any OpenAI-compatible endpoint, asked for JSON of a given shape."""

import threading
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError
from pydantic_core import to_json

from threadkeep.errors import Unavailable
from threadkeep.language.words import count_tokens
from threadkeep.model.enrichment import LlmUse
from threadkeep.settings import Settings

if TYPE_CHECKING:
    import openai

RETRIES = 2  # the official client's own, which wait as `Retry-After` says
OUTAGE_SECONDS = 60
LONGEST_WAIT = 86_400


class Shape(BaseModel):
    """What an answer must look like. Strict endpoints want every field required, and no others allowed."""

    model_config = ConfigDict(extra="forbid")


Reply = TypeVar("Reply", bound=Shape)


@dataclass(frozen=True, slots=True)
class Prompt:
    instructions: str
    data: Any  # sent as JSON in a message of its own, so that users' text can't pose as anything else
    most_tokens: int  # of the answer

    @property
    def messages(self) -> list[Any]:
        return [
            {"role": "system", "content": self.instructions},
            {"role": "user", "content": to_json(self.data).decode()},
        ]

    @property
    def tokens(self) -> int:
        return sum(count_tokens(message["content"]) for message in self.messages)


class BadAnswer(Unavailable):
    """The model answered, but not as asked."""


class Outage(Unavailable):
    """No call can succeed for a while, whatever it asks."""

    def __init__(self, message: str, seconds: float = OUTAGE_SECONDS) -> None:
        super().__init__(message)
        self.seconds = seconds


class Llm:
    """Safe to share between threads. Its errors never quote the endpoint, which may echo the prompt or the key."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._slots = threading.Semaphore(settings.llm_concurrency)
        self.name = settings.llm_model or ""
        self.is_configured = settings.llm_url is not None
        self.longest_call = (RETRIES + 1) * (settings.llm_seconds + OUTAGE_SECONDS)
        self.resumes = 0  # after an outage, when background calls go on

    def require(self) -> None:
        if not self.is_configured:
            raise Unavailable("This needs an LLM. Set THREADKEEP_LLM_URL and THREADKEEP_LLM_MODEL.")

    def ask(self, prompt: Prompt, shape: type[Reply], use: LlmUse) -> Reply:
        """What the call costs is added to `use`, also if it fails."""
        self.require()
        use.calls += 1
        use.failures += 1
        with self._slots:
            completion = self._complete(prompt, shape)
        usage = getattr(completion, "usage", None)
        try:
            content = completion.choices[0].message.content
            use.prompt_tokens += usage.prompt_tokens if usage else prompt.tokens
            use.completion_tokens += usage.completion_tokens if usage else count_tokens(content)
            if completion.choices[0].finish_reason == "length":
                raise BadAnswer(f"The LLM's answer was cut off at {prompt.most_tokens} tokens, reasoning included.")
            reply = shape.model_validate_json(content)
        except (AttributeError, IndexError, TypeError, ValidationError):
            raise BadAnswer("The LLM's answer was not the JSON that it was asked for.") from None
        use.failures -= 1
        return reply

    def _complete(self, prompt: Prompt, shape: type[Shape]) -> Any:
        import openai

        schema = shape.model_json_schema(union_format="primitive_type_array")  # llama.cpp ignores an enum beside anyOf
        try:
            return self._client.chat.completions.create(
                model=self.name,
                messages=prompt.messages,
                max_completion_tokens=prompt.most_tokens,
                response_format={
                    "type": "json_schema",
                    "json_schema": {"name": shape.__name__, "schema": schema, "strict": True},
                },
            )
        except openai.APITimeoutError:
            raise BadAnswer(f"The LLM did not answer within {self._settings.llm_seconds:g} seconds.") from None
        except openai.APIConnectionError:
            raise Outage("The LLM can't be reached. Check THREADKEEP_LLM_URL.") from None
        except openai.APIStatusError as error:
            raise _refusal(error.status_code, error.response.headers.get("retry-after", "")) from None
        except ValueError:
            raise BadAnswer("The LLM's endpoint did not answer with JSON.") from None

    @cached_property
    def _client(self) -> "openai.OpenAI":
        import openai

        key = self._settings.llm_key
        return openai.OpenAI(
            base_url=self._settings.llm_url,
            api_key=key.get_secret_value() if key else "none",  # or it would send OPENAI_API_KEY to this endpoint
            timeout=self._settings.llm_seconds,
            max_retries=RETRIES,
        )

    def close(self) -> None:
        if "_client" in vars(self):
            self._client.close()


def _refusal(status: int, retry_after: str) -> Unavailable:
    if status in (400, 413, 422):
        return BadAnswer(f"The LLM refused the request with {status}. It may be too long, or JSON schemas unsupported.")
    advice = {401: "Check THREADKEEP_LLM_KEY.", 403: "Check THREADKEEP_LLM_KEY.", 404: "Check its URL and model."}
    seconds = min(float(retry_after), LONGEST_WAIT) if retry_after.isdecimal() else OUTAGE_SECONDS
    return Outage(f"The LLM answered {status}. {advice.get(status, '')}".strip(), max(seconds, 1))
