//! The reference pages, made from the CRD's schema and from an example for each step.

use std::fmt::Write;
use std::io;
use std::path::Path;

use kube::CustomResourceExt;
use serde_json::Value;

use crate::{DataFlow, Duration, Size};

const NOTICE: &str =
    "<!-- Generated from crds/src and examples/steps by `cargo run -p weirline-crds --bin weirline-reference`. -->";

/// Each page's file name and text. `examples` holds a flow for each type of step, under its name.
pub fn reference_pages(examples: &Path) -> io::Result<Vec<(String, String)>> {
    let schema = serde_json::to_value(&DataFlow::crd().spec.versions[0].schema)?;
    let spec = &schema["openAPIV3Schema"]["properties"]["spec"]["properties"];
    let step = &spec["steps"]["items"];
    let links = "Every step also has [`from`, `dropOutputs` and `retry`](../flows.md#the-graph). These pages have the \
        settings of [readers](readers.md), [writers](writers.md) and [services](services.md).";
    let (mut pages, mut index) =
        (Vec::new(), format!("{NOTICE}\n# Reference\n\n{links}\n\n| Step | Does |\n|---|---|\n"));
    for (name, settings) in choices(step) {
        let example = std::fs::read_to_string(examples.join(format!("{name}.yaml")))?;
        let page = format!("{NOTICE}\n{}## Example\n\n```yaml\n{example}```\n", section("#", name, settings));
        pages.push((format!("{name}.md"), page));
        let summary = description(settings);
        _ = writeln!(
            index,
            "| [`{name}`]({name}.md) | {} |",
            summary.split(". ").next().unwrap_or_default().trim_end_matches('.')
        );
    }
    let convert = &step["properties"]["convertRecord"]["properties"];
    for (title, choice) in
        [("Readers", &convert["reader"]), ("Writers", &convert["writer"]), ("Services", &spec["services"]["items"])]
    {
        let sections: String = choices(choice).map(|(name, settings)| section("##", name, settings)).collect();
        pages.push((
            format!("{}.md", title.to_lowercase()),
            format!("{NOTICE}\n# {title}\n\n{}\n", sections.trim_end()),
        ));
    }
    pages.push(("README.md".into(), index));
    Ok(pages)
}

fn choices(schema: &Value) -> impl Iterator<Item = (&str, &Value)> {
    let names = schema["oneOf"].as_array().into_iter().flatten().filter_map(|choice| choice["required"][0].as_str());
    names.map(|name| (name, &schema["properties"][name]))
}

fn description(schema: &Value) -> String {
    schema["description"].as_str().unwrap_or_default().replace('\n', " ").replace('|', "\\|")
}

fn section(marks: &str, name: &str, settings: &Value) -> String {
    let (mut rows, about) = (String::new(), settings["description"].as_str().unwrap_or_default());
    add_rows("", settings, &mut rows);
    let table = if rows.is_empty() { rows } else { format!("| Setting | Type | Meaning |\n|---|---|---|\n{rows}\n") };
    format!("{marks} `{name}`\n\n{about}\n\n{table}")
}

fn add_rows(prefix: &str, settings: &Value, rows: &mut String) {
    let is_required =
        |name: &String| settings["required"].as_array().is_some_and(|names| names.contains(&name.as_str().into()));
    let mut all: Vec<(&String, &Value)> = settings["properties"].as_object().into_iter().flatten().collect();
    all.sort_by_key(|(name, _)| !is_required(name));
    for (name, setting) in all {
        let is_format = name == "reader" || name == "writer";
        let kind = if is_format { format!("[{name}]({name}s.md)") } else { kind_of(setting) };
        let need = if is_required(name) { ", required" } else { "" };
        let default = Some(&setting["default"])
            .filter(|it| !it.is_null() && *it != "" && !description(setting).contains("default"));
        let default = default.map(|value| format!(" The default is `{}`.", value.to_string().trim_matches('"')));
        _ = writeln!(
            rows,
            "| `{prefix}{name}` | {kind}{need} | {}{} |",
            description(setting),
            default.unwrap_or_default()
        );
        if !is_format && kind != "secret" {
            add_rows(&format!("{prefix}{name}."), setting, rows);
            add_rows(&format!("{prefix}{name}[]."), &setting["items"], rows);
        }
    }
}

fn kind_of(setting: &Value) -> String {
    match (setting["type"].as_str(), setting["format"].as_str()) {
        _ if let Some(values) = setting["enum"].as_array() => {
            values.iter().filter_map(Value::as_str).map(|value| format!("`{value}`")).collect::<Vec<_>>().join(" ")
        }
        _ if setting["properties"].get("secretKeyRef").is_some() => "secret".into(),
        (_, Some(Size::FORMAT)) => "size".into(),
        (_, Some(Duration::FORMAT)) => "duration".into(),
        (Some("array"), _) => "list".into(),
        (Some("object"), _) => "map".into(),
        (Some("integer"), _) => "number".into(),
        (Some("boolean"), _) => "true or false".into(),
        _ => "text".into(),
    }
}
