//! The engine that needs nothing installed: RTen.

use std::sync::Arc;

use rten::{Model, RunOptions, ThreadPool, ValueView};

use super::{Input, Session, Values};

struct Builtin {
    model: Model,
    thread: Arc<ThreadPool>,
}

pub fn session(bytes: &[u8]) -> Result<Box<dyn Session>, String> {
    let model = Model::load(bytes.to_vec()).map_err(|error| error.to_string())?;
    Ok(Box::new(Builtin { model, thread: Arc::new(ThreadPool::with_num_threads(1)) }))
}

impl Builtin {
    fn infer(&self, batch: usize, inputs: &[Input]) -> Result<Vec<f32>, Box<dyn std::error::Error>> {
        let mut values = Vec::new();
        for input in inputs {
            let shape = input.dimensions(batch);
            let view = match &input.values {
                Values::Floats(data) => ValueView::from_shape(&shape[..], data)?,
                Values::Classes(data) => ValueView::from_shape(&shape[..], data)?,
            };
            values.push((self.model.node_id(input.name)?, view.into()));
        }
        let options = RunOptions::default().with_thread_pool(Some(self.thread.clone()));
        let output = *self.model.output_ids().first().ok_or("it has no output")?;
        let [value] = self.model.run_n(values, [output], Some(options))?;
        Ok(value.into_tensor::<f32>().ok_or("its output is not of floats")?.into_data())
    }
}

impl Session for Builtin {
    fn run(&mut self, batch: usize, inputs: &[Input]) -> Result<Vec<f32>, String> {
        // A worker that waited on RTen's pool would take up more glyphs, and load a model for each.
        let infer = || self.infer(batch, inputs).map_err(|error| error.to_string());
        std::thread::scope(|scope| scope.spawn(infer).join()).unwrap_or_else(|_| Err("the engine cannot run it".into()))
    }
}
