//! From text to sqlparser's tree, within bounds.

use std::cell::Cell;

use sqlparser::ast::{self, Expr};
use sqlparser::dialect::{Dialect, Precedence};
use sqlparser::keywords::Keyword;
use sqlparser::parser::{Parser, ParserError};
use sqlparser::tokenizer::{Token, TokenWithSpan, Tokenizer};

use crate::error::{Error, Result, fail};

const MAX_QUERY_BYTES: usize = 256 << 10;
/// Each can make the parser's tree one level deeper, as in `a + b + c`.
const MAX_OPERATORS: usize = 5_000;
/// The parser backtracks. This is several attempts for each operand of the longest query.
const MAX_ATTEMPTS: usize = 2 * MAX_QUERY_BYTES;
/// sqlparser recurses with large frames, also to drop its tree. Pages that it does not reach cost nothing.
const STACK_BYTES: usize = 128 << 20;

/// Lends the parsed query to `compile`, on a stack that is deep enough for it.
pub fn parse_then<T: Send>(text: &str, compile: fn(&ast::Query) -> Result<T>) -> Result<T> {
    if text.len() > MAX_QUERY_BYTES {
        fail!("the query is longer than {} KiB", MAX_QUERY_BYTES >> 10);
    }
    std::thread::scope(|scope| {
        let builder = std::thread::Builder::new().name("sql-parser".into()).stack_size(STACK_BYTES);
        match builder.spawn_scoped(scope, || compile(&*parse(text)?)) {
            Ok(thread) => thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
            Err(error) => fail!("cannot start a thread to parse the query: {error}"),
        }
    })
}

fn parse(text: &str) -> Result<Box<ast::Query>> {
    let dialect = Calcite::default();
    let mut tokens = Tokenizer::new(&dialect, text).tokenize_with_location().map_err(|error| describe(error.into()))?;
    if tokens.iter().filter(|token| is_operator(token)).count() > MAX_OPERATORS {
        fail!("the query has more than {MAX_OPERATORS} operators and keywords");
    }
    for token in &mut tokens {
        // The parser knows `TO unit` under one of the two names only.
        match &mut token.token {
            Token::Word(word) if word.keyword == Keyword::CEILING => word.keyword = Keyword::CEIL,
            _ => {}
        }
    }
    let mut parser = Parser::new(&dialect).with_tokens_with_locations(tokens);
    let query = parser.parse_query().map_err(describe)?;
    let _ = parser.consume_token(&Token::SemiColon);
    if parser.peek_token_ref().token != Token::EOF {
        return parser.expected_ref("the end of the query", parser.peek_token_ref()).map_err(describe);
    }
    Ok(query)
}

fn is_operator(token: &TokenWithSpan) -> bool {
    match &token.token {
        Token::Word(word) => word.keyword != Keyword::NoKeyword,
        Token::Number(..) | Token::SingleQuotedString(_) | Token::Comma | Token::RParen | Token::Whitespace(_) => false,
        _ => true,
    }
}

fn describe(error: ParserError) -> Error {
    match error {
        ParserError::RecursionLimitExceeded => Error::new("the query nests too deeply"),
        ParserError::TokenizerError(message) | ParserError::ParserError(message) => {
            let message = message.replace("Expected:", "expected").replace("found:", "found");
            let message = message.replace("Line:", "line").replace("Column:", "column");
            Error::new(format!("invalid SQL: {message:.300}"))
        }
    }
}

#[derive(Debug, Default)]
struct Calcite {
    attempts: Cell<usize>,
}

impl Calcite {
    /// `POSITION(a IN b FROM start)`, whose last part the parser does not know. It comes back as the pair `(b, start)`.
    fn parse_position(&self, parser: &mut Parser) -> std::result::Result<Expr, ParserError> {
        parser.advance_token();
        parser.advance_token();
        let sought = parser.parse_subexpr(self.prec_value(Precedence::Between))?;
        parser.expect_keyword_is(Keyword::IN)?;
        let mut place = vec![parser.parse_expr()?];
        if parser.parse_keyword(Keyword::FROM) {
            place.push(parser.parse_expr()?);
        }
        parser.expect_token(&Token::RParen)?;
        Ok(Expr::Position { expr: Box::new(sought), r#in: Box::new(Expr::Tuple(place)) })
    }
}

impl Dialect for Calcite {
    fn is_identifier_start(&self, character: char) -> bool {
        character.is_alphabetic() || character == '_'
    }

    fn is_identifier_part(&self, character: char) -> bool {
        character.is_alphanumeric() || character == '_' || character == '$'
    }

    fn is_delimited_identifier_start(&self, character: char) -> bool {
        character == '"'
    }

    fn parse_prefix(&self, parser: &mut Parser) -> Option<std::result::Result<Expr, ParserError>> {
        self.attempts.set(self.attempts.get() + 1);
        if self.attempts.get() > MAX_ATTEMPTS {
            return Some(Err(ParserError::RecursionLimitExceeded));
        }
        let is_position = parser.peek_keyword(Keyword::POSITION) && parser.peek_nth_token_ref(1).token == Token::LParen;
        is_position.then(|| self.parse_position(parser))
    }

    /// Without this, a call that fails to parse is tried again as a plain function, which hides the mistake.
    fn is_reserved_for_identifier(&self, keyword: Keyword) -> bool {
        matches!(keyword, Keyword::CASE | Keyword::CAST | Keyword::EXISTS | Keyword::NOT)
    }

    fn require_interval_qualifier(&self) -> bool {
        true
    }

    /// Also admits `TRIM(LEADING FROM a)`.
    fn supports_comma_separated_trim(&self) -> bool {
        true
    }

    fn supports_filter_during_aggregation(&self) -> bool {
        true
    }

    fn supports_group_by_expr(&self) -> bool {
        true
    }

    fn supports_unicode_string_literal(&self) -> bool {
        true
    }
}
