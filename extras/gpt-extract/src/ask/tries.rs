//! The loop itself: one model after another, and for each one try after another.

use super::conversation::Conversation;
use super::judge::Judge;
use super::model::ExactForm;
use super::preview::Preview;
use super::runaway::{Leash, Runaway};
use super::{
    Answer, Ask, AskError, Attempt, Cause, ClientError, Ending, Failure, FailureKind, Model, Part,
    Progress, Reply, Request, Role, Usage,
};
use crate::find::is_only_reasoning;
use crate::{Consumer, Fault, FaultKind, Faults, Repaired};

type Outcome<J> = Result<Answer<<J as Judge>::Value>, AskError>;

/// Why a reply is not judged as it stands.
enum Stop {
    Early(Fault),
    Overruled(Faults),
    Runaway(Runaway),
    /// It came in one piece, and may yet turn out to run away.
    Whole,
}

impl Ask<'_> {
    pub(super) async fn run<J: Judge>(mut self, mut model: impl Model, judge: J) -> Outcome<J> {
        let mut opening = std::mem::take(&mut self.earlier);
        opening.say(Role::User, &self.prompt);
        opening.attach(std::mem::take(&mut self.attachments));
        if !opening.awaits_answer() {
            return Err(AskError::new(Cause::BlankPrompt, Vec::new()));
        }
        let mut fallback = model.fallback();
        let mut error = match self
            .with_model(&mut model, &judge, opening.clone(), Vec::new())
            .await
        {
            Ok(answer) => return Ok(answer),
            Err(error) => error,
        };
        while let (Some(mut model), Cause::Client(_) | Cause::Unfit(_)) = (fallback, &error.cause) {
            fallback = model.fallback();
            error = match self
                .with_model(&mut model, &judge, opening.clone(), error.attempts)
                .await
            {
                Ok(answer) => return Ok(answer),
                Err(error) => error,
            };
        }
        Err(error)
    }

    /// Gives one model all the tries. `attempts` are those of earlier models.
    async fn with_model<J: Judge>(
        &mut self,
        model: &mut impl Model,
        judge: &J,
        mut conversation: Conversation,
        mut attempts: Vec<Attempt>,
    ) -> Outcome<J> {
        let consumer = model.look_up_consumer().await;
        let judge = match judge.for_consumer(consumer) {
            Ok(judge) => judge,
            Err(error) => return Err(AskError::new(Cause::Unfit(error), attempts)),
        };
        let (instruction, first) = (judge.instruction(), attempts.len());
        let shows_schema = self
            .shows_schema
            .unwrap_or(!consumer.is_some_and(shows_its_schema));
        if shows_schema {
            conversation.say(Role::System, &instruction);
        }
        loop {
            self.tell(|| Progress::Asking(attempts.len() + 1));
            let request = Request {
                messages: conversation.messages(),
                schema: judge.schema().to_owned(),
                instruction: (!shows_schema).then(|| instruction.to_string()),
                expects_schema_shown: self.shows_schema.is_none(),
                form: ExactForm(judge.form()),
            };
            let mut attempt = Attempt {
                text: String::new(),
                ending: Ending::Finished,
                faults: Faults::default(),
                usage: Usage::default(),
            };
            let verdict = match self.try_once(model, request, &judge, &mut attempt).await {
                Ok(verdict) => verdict,
                Err(cause) => {
                    attempt.ending = match cause {
                        Cause::Refused(_) => Ending::Refused,
                        Cause::NoRoom => Ending::CutOff,
                        _ => Ending::Failed,
                    };
                    attempts.push(attempt);
                    return Err(AskError::new(cause, attempts));
                }
            };
            let is_guarded = verdict.is_ok() && !self.retries_to_fit;
            let cut_short = is_guarded
                .then(|| judge.cut_short(&attempts[first..], &attempt.text))
                .flatten();
            let mut does_not_fit = cut_short.is_some();
            attempt.faults = match (verdict, cut_short) {
                (_, Some(fault)) => fault.into(),
                (Err(faults), _) => faults,
                (
                    Ok(Repaired {
                        value,
                        json,
                        changes,
                        quotes,
                    }),
                    _,
                ) => {
                    attempts.push(attempt);
                    return Ok(Answer {
                        value,
                        json,
                        changes,
                        quotes,
                        attempts,
                    });
                }
            };
            does_not_fit |= !self.retries_to_fit && judge.is_out_of_range(&attempt);
            self.tell(|| Progress::Rejected(&attempt));
            conversation.reject(&attempt, self.max_faults);
            let was_cut_off = attempt.ending == Ending::CutOff && !does_not_fit;
            attempts.push(attempt);
            if does_not_fit || attempts.len() - first >= self.tries {
                let cause = if was_cut_off {
                    Cause::CutOff
                } else {
                    Cause::Invalid
                };
                return Err(AskError {
                    does_not_fit,
                    ..AskError::new(cause, attempts)
                });
            }
        }
    }

    fn tell<'p>(&mut self, progress: impl FnOnce() -> Progress<'p>) {
        if let Some(watch) = &mut self.watch {
            watch(progress());
        }
    }

    /// Reads one reply into `attempt`, and judges it. The outer error ends this model's tries.
    async fn try_once<J: Judge>(
        &mut self,
        model: &mut impl Model,
        request: Request,
        judge: &J,
        attempt: &mut Attempt,
    ) -> Result<Result<Repaired<J::Value>, Faults>, Cause> {
        let attachments = Vec::from_iter(request.attachments().cloned());
        let stop = self
            .read(model.reply(request).await?, judge, attempt)
            .await?;
        if !attachments.iter().all(|it| it.is_taken()) {
            let why = "the client answered without the attachment; it must send the `attachments` of each message";
            return Err(ClientError::from(Failure::new(FailureKind::UnsupportedFile, why)).into());
        }
        let text = &attempt.text;
        let as_it_stands = || match attempt.ending {
            Ending::CutOff if is_only_reasoning(text) => Err(Cause::NoRoom),
            Ending::CutOff => Ok(judge.verdict_so_far(text)),
            _ => Ok(judge.verdict(text)),
        };
        match stop {
            None => as_it_stands(),
            Some(Stop::Early(fault)) => Ok(Err(fault.into())),
            Some(Stop::Overruled(faults)) => Ok(Err(faults)),
            Some(Stop::Runaway(runaway)) => Ok(judge.verdict_of_runaway(text, &runaway)),
            Some(Stop::Whole) => {
                let (verdict, mut leash) = (as_it_stands(), Leash::new(judge.limits()));
                if matches!(&verdict, Ok(Ok(it)) if leash.surely_passes(text, &it.changes)) {
                    return verdict;
                }
                let runaway = leash.follow(text, true).err();
                runaway.map_or(verdict, |it| Ok(judge.verdict_of_runaway(text, &it)))
            }
        }
    }

    /// Reads `reply` to its end, or until there is a reason to stop, and drops it.
    async fn read(
        &mut self,
        mut reply: Reply,
        judge: &impl Judge,
        attempt: &mut Attempt,
    ) -> Result<Option<Stop>, Cause> {
        let is_followed = !reply.is_whole() && (self.watch.is_some() || self.stops_early);
        let begin = || Preview::new(is_followed.then(|| judge.stream()).flatten());
        let (mut preview, mut leash, mut refusal) =
            (begin(), Leash::new(judge.limits()), None::<String>);
        // What each request of the client's has cost. The last is the current one.
        let mut costs = vec![None::<Usage>];
        let mut overruled = None;
        let stop = loop {
            let Some(part) = reply.next_part().await.transpose()? else {
                break match reply.is_whole() {
                    true => Some(Stop::Whole),
                    false => leash.follow(&attempt.text, true).err().map(Stop::Runaway),
                };
            };
            let (mut fault, mut is_empty) = (None, true);
            match part {
                Part::CutOff => attempt.ending = Ending::CutOff,
                Part::Overruled(faults) => {
                    if faults.iter().any(|it| it.kind() == FaultKind::CutOff) {
                        attempt.ending = Ending::CutOff;
                    }
                    overruled = Some(Stop::Overruled(faults));
                }
                Part::Usage(usage) => {
                    let cost = costs.last_mut().expect("there is a request");
                    *cost = Some(cost.iter().copied().chain([usage]).sum());
                    attempt.usage = costs.iter().map(|it| it.unwrap_or_default()).sum();
                }
                Part::Restart => {
                    (attempt.text, attempt.ending, attempt.usage) =
                        (String::new(), Ending::Finished, Usage::default());
                    (preview, refusal, overruled) = (begin(), None, None);
                    costs = vec![
                        Some(costs.iter().map(|it| it.unwrap_or_default()).sum()),
                        None,
                    ];
                    leash.restart();
                }
                Part::Refusal(words) => {
                    let refusal = refusal.get_or_insert_default();
                    refusal.push_str(&words);
                    if refusal.len() > 4096 {
                        break None;
                    }
                }
                Part::Text(more) => {
                    attempt.text.push_str(&more);
                    (fault, is_empty) = (preview.push(&more), more.is_empty());
                    if !reply.is_whole() {
                        self.tell(|| Progress::Writing {
                            text: &attempt.text,
                            partial: preview.grown(),
                        });
                    }
                }
            }
            if reply.is_whole() {
                continue;
            }
            let runaway = leash
                .count(is_empty, &attempt.text)
                .and_then(|()| leash.follow(&attempt.text, false));
            let is_final =
                |it: &Fault| it.kind() != FaultKind::Limit && !(self.repairs && it.is_mendable());
            let early = fault
                .filter(|it| self.stops_early && is_final(it))
                .map(Stop::Early);
            if let Some(stop) = early.or(runaway.err().map(Stop::Runaway)) {
                attempt.ending = Ending::Stopped;
                break Some(stop);
            }
        };
        refusal.map_or(Ok(overruled.or(stop)), |words| Err(Cause::Refused(words)))
    }
}

/// Whether a provider puts the schema into the model's prompt by itself.
fn shows_its_schema(consumer: Consumer) -> bool {
    use Consumer::*;
    matches!(consumer, OpenAi | Anthropic | Claude | Gemini)
}
