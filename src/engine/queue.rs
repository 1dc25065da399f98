//! Fills a GPU's batches across threads, and so across pairs: whoever gets a turn runs all that is waiting.

use std::sync::{Mutex, PoisonError, mpsc};

use super::Input;

/// A model's output, or what went wrong.
type Reply = Result<Vec<f32>, String>;

struct Request {
    count: usize,
    inputs: Vec<Input<'static>>,
    reply: mpsc::Sender<Reply>,
}

/// The requests for one model.
#[derive(Default)]
pub struct Queue {
    waiting: Mutex<Vec<Request>>,
    turn: Mutex<()>,
}

impl Queue {
    /// What `infer` gives for these `count` glyphs, of which there is at least one.
    pub fn run(&self, count: usize, inputs: &[Input], infer: impl Fn(usize, &[Input]) -> Reply) -> Reply {
        let waiting = || self.waiting.lock().unwrap_or_else(PoisonError::into_inner);
        let (reply, answer) = mpsc::channel();
        waiting().push(Request { count, inputs: inputs.iter().map(|input| Input::joined(input, [])).collect(), reply });
        let _turn = self.turn.lock().unwrap_or_else(PoisonError::into_inner);
        if let Ok(answer) = answer.try_recv() {
            return answer;
        }
        let requests = std::mem::take(&mut *waiting());
        if let [first, rest @ ..] = &requests[..] {
            let join = |(at, input)| Input::joined(input, rest.iter().map(|request| &request.inputs[at]));
            let total = requests.iter().map(|request| request.count).sum();
            let output = infer(total, &first.inputs.iter().enumerate().map(join).collect::<Vec<_>>());
            let mut start = 0;
            for Request { count, reply, .. } in &requests {
                let own =
                    output.as_ref().map(|all| all[start * all.len() / total..][..count * all.len() / total].to_vec());
                // Its thread is waiting for a turn, so it is still listening.
                let _ = reply.send(own.map_err(String::clone));
                start += count;
            }
        }
        answer.recv().unwrap_or_else(|_| Err("another thread failed while running it".into()))
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

    use super::super::Values;
    use super::*;

    #[test]
    fn waiting_requests_share_one_run_and_each_gets_its_own_glyphs() {
        let (queue, runs) = (Queue::default(), AtomicUsize::new(0));
        let double = |count: usize, inputs: &[Input]| {
            runs.fetch_add(1, Relaxed);
            let Values::Floats(values) = &inputs[0].values else { unreachable!() };
            assert_eq!((count, values.len()), (6, 12));
            Ok(values.iter().map(|value| 2.0 * value).collect())
        };
        let ask = |count: usize| queue.run(count, &[Input::floats("x", &[2], &vec![count as f32; 2 * count])], double);
        std::thread::scope(|scope| {
            let turn = queue.turn.lock();
            for count in 1..=3 {
                scope.spawn(move || assert_eq!(ask(count), Ok(vec![2.0 * count as f32; 2 * count])));
            }
            while queue.waiting.lock().unwrap().len() < 3 {
                std::thread::yield_now();
            }
            drop(turn);
        });
        assert_eq!(runs.load(Relaxed), 1);
    }
}
