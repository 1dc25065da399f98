//! Both engines against what PyTorch computed for the same inputs in `models/train/export.py`.

use std::collections::HashMap;

use super::*;

const TOLERANCE: f32 = 2e-3;

fn wave(length: usize, period: usize) -> Vec<f32> {
    (0..length).map(|index| (index % period) as f32 / period as f32 * 2.0 - 1.0).collect()
}

fn outputs(engine: &Engine) -> Vec<(&'static str, Vec<f32>)> {
    let (image, other, style, flow) = (wave(4096, 29), wave(4096, 31), wave(128, 7), wave(512, 11));
    let (letters, kin) = (wave(13 * 4096, 29), wave(4 * 4096, 23));
    let field = |name, values| Input::floats(name, &[1, 64, 64], values);
    let (style, class) = (|| Input::floats("style", &[128], &style), || Input::classes(&[6]));
    let cases = [
        ("encoder", Model::Encoder, vec![Input::floats("letters", &[13, 64, 64], &letters)], 128),
        ("decoder", Model::Decoder, vec![class(), style()], 4096),
        (
            "aligner",
            Model::Aligner,
            vec![field("a", &image), field("b", &other), Input::floats("flow", &[2, 16, 16], &flow)],
            512,
        ),
        (
            "denoiser",
            Model::Denoiser,
            vec![
                field("x", &image),
                Input::floats("sigma", &[], &[1.5]),
                class(),
                field("source", &other),
                Input::floats("kin", &[4, 64, 64], &kin),
                style(),
            ],
            4096,
        ),
    ];
    cases.into_iter().map(|(name, model, inputs, size)| (name, engine.run(model, 1, &inputs, size).unwrap())).collect()
}

fn assert_close<'a>(name: &str, found: impl IntoIterator<Item = &'a f32>, wanted: &[f32]) {
    let errors: Vec<f32> = found.into_iter().zip(wanted).map(|(a, b)| (a - b).abs()).collect();
    assert_eq!(errors.len(), wanted.len());
    assert!(errors.iter().all(|error| *error < TOLERANCE), "{name}: {errors:?}");
}

fn assert_as_recorded(engine: &Engine) {
    let recorded = std::fs::read_to_string("tests/recorded.json").unwrap();
    let recorded: HashMap<String, Vec<f32>> = serde_json::from_str(&recorded).unwrap();
    for (name, output) in outputs(engine) {
        assert_close(name, output.iter().step_by(output.len() / 64 + 1), &recorded[name]);
    }
}

#[test]
fn the_built_in_engine_computes_what_pytorch_does() {
    assert_as_recorded(&Engine::new(Device::Builtin, None).unwrap());
}

#[test]
#[ignore = "needs ONNX Runtime, which tests/run installs"]
fn onnx_runtime_computes_what_pytorch_and_the_built_in_engine_do() {
    let [runtime, builtin] = [Device::Auto, Device::Builtin].map(|device| Engine::new(device, None).unwrap());
    assert_ne!(runtime.backend(), Backend::Builtin, "{:?}", runtime.attempts());
    assert_as_recorded(&runtime);
    for ((name, found), (_, wanted)) in outputs(&runtime).iter().zip(outputs(&builtin)) {
        assert_close(name, found, &wanted);
    }
}

#[test]
fn the_models_fit_in_eight_megabytes() {
    assert!(EMBEDDED.iter().map(|(_, bytes)| bytes.len()).sum::<usize>() <= 8_000_000);
}
