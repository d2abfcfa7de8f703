//! JSON, with comments and trailing commas.

use std::sync::Arc;

use jsonc_parser::ast::{ObjectPropName, Value as Json};
use jsonc_parser::common::{Range, Ranged};
use jsonc_parser::errors::ParseErrorKind;
use jsonc_parser::{CollectOptions, CommentCollectionStrategy, ParseOptions, parse_to_ast};

use super::Fault;
use super::data::{Data, Shape, distinct_keys};
use crate::limits::{Budget, MAX_DATA_DEPTH, too_deep};
use crate::source::Source;
use crate::{Span, Value, Word};

/// Reads `text`, whose ranges `place` finds. Returns its value and its first comment.
pub(super) fn parse_at(
    text: &str,
    place: &dyn Fn(Range) -> Span,
    budget: &mut Budget,
) -> Result<(Data, Option<Span>), Fault> {
    let start = || place(Range::new(0, 0));
    super::refuse_many_values(text, budget).map_err(|message| (start(), message))?;
    let collect = CollectOptions { comments: CommentCollectionStrategy::Separate, tokens: false };
    // A missing comma may be a lost line, so that is the one liberty that is not allowed.
    let options = ParseOptions { allow_missing_commas: false, ..ParseOptions::default() };
    let parsed = parse_to_ast(text, &collect, &options).map_err(|error| {
        let curly = text.get(error.range().start..).is_some_and(|rest| rest.starts_with(['“', '”', '‘', '’']));
        let message = match error.kind() {
            ParseErrorKind::NestingDepthExceeded => too_deep(),
            _ if curly => "this is not JSON: make these curly quotes straight".to_owned(),
            kind => format!("this is not JSON: {kind}"),
        };
        (place(error.range()), message)
    })?;
    let comments = parsed.comments.iter().flat_map(|map| map.values()).filter_map(|run| run.first());
    let comment = comments.map(Ranged::range).min_by_key(|range| range.start).map(place);
    let json = parsed.value.ok_or_else(|| (start(), super::EMPTY.to_owned()))?;
    Ok((convert(json, 0, place, budget)?, comment))
}

pub(super) fn parse(source: &Arc<Source>, budget: &mut Budget) -> Result<(Data, Option<Span>), Fault> {
    parse_at(&source.text, &|range| source.span(range.start..range.end), budget)
}

fn convert(json: Json, depth: usize, place: &dyn Fn(Range) -> Span, budget: &mut Budget) -> Result<Data, Fault> {
    let span = place(json.range());
    if depth > MAX_DATA_DEPTH {
        return Err((span, too_deep()));
    }
    budget.spend(1, 0).map_err(|message| (span.clone(), message))?;
    let shape = match json {
        Json::StringLit(text) => Shape::Scalar(Value::Text(text.value.into_owned())),
        Json::NumberLit(number) => Shape::Scalar(Value::number_or_text(number.value)),
        Json::BooleanLit(boolean) => Shape::Scalar(Value::Boolean(boolean.value)),
        Json::NullKeyword(_) => Shape::Scalar(Value::Null),
        Json::Array(array) => {
            let mut items = Vec::with_capacity(array.elements.len());
            for item in array.elements {
                items.push(convert(item, depth + 1, place, budget)?);
            }
            Shape::List(items)
        }
        Json::Object(object) => {
            let mut entries = Vec::with_capacity(object.properties.len());
            for property in object.properties {
                let key = match property.name {
                    ObjectPropName::String(key) => Word::new(key.value, &place(key.range)),
                    ObjectPropName::Word(key) => Word::new(key.value, &place(key.range)),
                };
                entries.push((key, convert(property.value, depth + 1, place, budget)?));
            }
            distinct_keys(&entries)?;
            Shape::Map(entries)
        }
    };
    Ok(Data { shape, span })
}
