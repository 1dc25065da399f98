//! ONNX Runtime, once `library` has loaded it.

use ort::ep::{self, cuda::ConvAlgorithmSearch};
use ort::logging::LogLevel;
use ort::session::SessionInputValue;
use ort::value::TensorRef;

use super::{Input, Session, Values};
use crate::geometry::{AREA, SIDE};

struct Runtime(ort::session::Session);

pub fn session(bytes: &[u8], cuda: bool) -> Result<Box<dyn Session>, String> {
    let environment = super::library::environment()?;
    let load = || -> ort::Result<_> {
        let mut builder =
            ort::session::Session::builder(environment)?.with_log_level(LogLevel::Fatal)?.with_intra_threads(1)?;
        if cuda {
            // TF32 and timed searches would make the result differ from the CPU's and between runs.
            let provider =
                ep::CUDA::default().with_tf32(false).with_conv_algorithm_search(ConvAlgorithmSearch::Heuristic);
            builder = builder.with_execution_providers([provider.build().error_on_failure()])?;
        }
        builder.commit_from_memory(bytes)
    };
    Ok(Box::new(Runtime(load().map_err(one_line)?)))
}

/// Runs the encoder once: cuDNN loads only at the first convolution.
pub fn try_cuda(encoder: &[u8]) -> Result<(), String> {
    session(encoder, true)?.run(1, &[Input::floats("letters", &[12, SIDE, SIDE], &[0.0; 12 * AREA])]).map(drop)
}

impl Session for Runtime {
    fn run(&mut self, batch: usize, inputs: &[Input]) -> Result<Vec<f32>, String> {
        let mut infer = || -> ort::Result<_> {
            let mut values: Vec<(&str, SessionInputValue)> = Vec::new();
            for input in inputs {
                let shape = input.dimensions(batch);
                let value = match &input.values {
                    Values::Floats(data) => TensorRef::from_array_view((shape, &**data))?.into(),
                    Values::Classes(data) => TensorRef::from_array_view((shape, &**data))?.into(),
                };
                values.push((input.name, value));
            }
            Ok(self.0.run(values)?[0].try_extract_tensor::<f32>()?.1.to_vec())
        };
        infer().map_err(one_line)
    }
}

fn one_line(error: ort::Error) -> String {
    error.to_string().split_whitespace().collect::<Vec<_>>().join(" ")
}
