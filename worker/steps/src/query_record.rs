use weirline_engine::{Batch, Column, Content, Failures, Message, Messages, Transform};
use weirline_record::{Arena, Value};
use weirline_sql::{Query, Runner};

pub(crate) struct QueryRecord(pub Vec<(String, Query)>);

impl Transform for QueryRecord {
    fn needs_records(&self) -> bool {
        true
    }

    fn needs_wholes(&self) -> bool {
        self.0.iter().any(|(_, query)| query.spans_messages().is_some())
    }

    /// Where a query spans records, one record's error fails its whole, as a sum without it would be wrong.
    fn apply(&self, batch: &mut Batch, input: &Messages, failures: &mut Failures) -> Vec<Messages> {
        let mut runners: Vec<Runner> = self.0.iter().map(|(_, query)| query.runner()).collect();
        let (mut lists, mut lengths) = (vec![Vec::new(); self.0.len() + 1], Vec::new());
        let (needs_wholes, mut is_used, mut start) = (self.needs_wholes(), Vec::new(), 0);
        for whole in input.list.chunk_by(|one, next| needs_wholes && one.whole == next.whole) {
            is_used.clear();
            is_used.resize(whole.len(), false);
            lengths.clear();
            lengths.extend(lists.iter().map(Vec::len));
            let outcome =
                self.0.iter().zip(&mut runners).zip(&mut lists).try_for_each(|(((name, query), runner), list)| {
                    let select = if query.spans_messages().is_some() { select_whole } else { select_rows };
                    select(runner, &mut batch.arena, whole, list, &mut is_used)
                        .map_err(|error| format!("the query `{name}`: {error}"))
                });
            match outcome {
                Ok(()) => {
                    lists[self.0.len()].extend(whole.iter().zip(&is_used).filter(|(_, used)| !**used).map(|(it, _)| it))
                }
                Err(reason) => {
                    lists.iter_mut().zip(&lengths).for_each(|(list, length)| list.truncate(*length));
                    if whole.len() == 1 {
                        failures.add(start, reason)
                    } else {
                        failures.add_whole(batch, input, whole, reason)
                    }
                }
            }
            start += whole.len();
        }
        let routes = self.0.iter().map(|(name, query)| (&**name, query.spans_messages().is_some()));
        let outputs = lists.into_iter().zip(routes.chain([("unmatched", false)])).map(|(list, (name, are_new))| {
            let mut output = if are_new { input.renew(list) } else { input.derive(list) };
            output.attributes.set("QueryRecord.Route", Column::Constant(batch.arena.text(name)));
            output
        });
        outputs.collect()
    }
}

type Outcome = Result<(), weirline_sql::Error>;

/// A tombstone goes to every such query, as its key may be among what any of them has selected before.
fn select_rows(
    runner: &mut Runner,
    arena: &mut Arena,
    whole: &[Message],
    list: &mut Vec<Message>,
    is_used: &mut [bool],
) -> Outcome {
    for (message, is_used) in whole.iter().zip(is_used) {
        let selected = match message.content.record() {
            Some(record) => runner.row(arena, record)?.map(Content::Record),
            None => Some(message.content),
        };
        *is_used |= selected.is_some();
        list.extend(selected.map(|content| message.with(content)));
    }
    Ok(())
}

fn select_whole(
    runner: &mut Runner,
    arena: &mut Arena,
    whole: &[Message],
    list: &mut Vec<Message>,
    is_used: &mut [bool],
) -> Outcome {
    let Some(records) = whole.iter().map(|message| message.content.record()).collect::<Option<Vec<Value>>>() else {
        is_used.fill(true);
        list.extend(whole);
        return Ok(());
    };
    let selection = runner.whole(arena, &records)?;
    is_used.iter_mut().zip(selection.is_used).for_each(|(is_used, is_selected)| *is_used |= is_selected);
    list.extend(whole[0].parts(&selection.rows).map(|row| row.renewed(row.content)));
    Ok(())
}
