//! Calls of functions.

use std::ops::RangeInclusive;

use sqlparser::ast::{self, Expr as Sql, FunctionArg, FunctionArgExpr, FunctionArguments};
use weirline_expression::{RecordPath, did_you_mean};

use super::relation::plain_name;
use super::{Clause, Compiler, intern, literal, place_in, quote, refuse};
use crate::error::{Error, Result, fail};
use crate::functions;
use crate::tree::{Aggregate, Expr, Fold, Link, Operator, Strict};
use crate::values::{Arithmetic, MomentKind, Type, Unit};

pub struct Call<'a> {
    /// In upper case.
    pub name: String,
    /// Empty for `COUNT(*)`.
    pub arguments: Vec<&'a Sql>,
    pub is_distinct: bool,
    pub filter: Option<&'a Sql>,
    pub within_group: &'a [ast::OrderByExpr],
}

impl<'a> Call<'a> {
    fn read(function: &'a ast::Function) -> Result<Call<'a>> {
        let ast::Function { name, uses_odbc_syntax, parameters, args, within_group, filter, null_treatment, over: _ } =
            function;
        refuse(&[
            (*uses_odbc_syntax, "{fn ...}"),
            (*parameters != FunctionArguments::None, "a second list of arguments"),
            (*null_treatment == Some(ast::NullTreatment::IgnoreNulls), "IGNORE NULLS"),
        ])?;
        let name = plain_name(name).ok_or_else(|| Error::new(format!("unknown function {}", quote(name))))?;
        let name = name.to_ascii_uppercase();
        let mut call =
            Call { name, arguments: Vec::new(), is_distinct: false, filter: filter.as_deref(), within_group };
        let ast::FunctionArgumentList { duplicate_treatment, args, clauses } = match args {
            FunctionArguments::None => return Ok(call),
            FunctionArguments::List(list) => list,
            FunctionArguments::Subquery(_) => return Err(Error::unsupported(quote(function))),
        };
        if let Some(clause) = clauses.first() {
            return Err(Error::unsupported(format_args!("{} in a call", quote(clause))));
        }
        call.is_distinct = *duplicate_treatment == Some(ast::DuplicateTreatment::Distinct);
        for argument in args {
            match argument {
                FunctionArg::Unnamed(FunctionArgExpr::Expr(expr)) => call.arguments.push(expr),
                FunctionArg::Unnamed(FunctionArgExpr::Wildcard)
                    if call.name == "COUNT" && args.len() == 1 && !call.is_distinct => {}
                _ => return Err(Error::unsupported(format_args!("the argument {}", quote(argument)))),
            }
        }
        Ok(call)
    }

    pub fn expect(&self, arity: RangeInclusive<usize>) -> Result<()> {
        check_arity(&self.name, &arity, self.arguments.len())
    }

    pub fn expect_no_aggregate_clause(&self) -> Result<()> {
        if self.is_distinct || self.filter.is_some() || !self.within_group.is_empty() {
            fail!("{} takes no DISTINCT, FILTER or WITHIN GROUP", quote(&self.name));
        }
        Ok(())
    }

    pub fn fold(&self) -> Option<Fold> {
        Some(match self.name.as_str() {
            "COUNT" | "APPROX_COUNT_DISTINCT" => Fold::Count,
            "SUM" => Fold::Sum,
            "AVG" => Fold::Average,
            "MIN" => Fold::Min,
            "MAX" => Fold::Max,
            "EVERY" => Fold::Every,
            "SOME" => Fold::Some,
            "ANY_VALUE" => Fold::Any,
            "LISTAGG" => Fold::List,
            "VAR_POP" => Fold::Variance { of_sample: false },
            "VAR_SAMP" | "VARIANCE" => Fold::Variance { of_sample: true },
            "STDDEV_POP" => Fold::Deviation { of_sample: false },
            "STDDEV_SAMP" | "STDDEV" => Fold::Deviation { of_sample: true },
            _ => return None,
        })
    }
}

impl<'a> Compiler<'a> {
    pub(super) fn call(&mut self, function: &'a ast::Function) -> Result<Expr> {
        let call = Call::read(function)?;
        if let Some(window) = &function.over {
            return self.window(&call, window);
        }
        let Some(fold) = call.fold() else { return self.scalar_call(&call) };
        if self.scope.clause == Clause::Where {
            fail!("{} cannot be used in WHERE, in GROUP BY or within an aggregate function", call.name);
        }
        let aggregate = self.within(Clause::Where, |compiler| compiler.aggregate(&call, fold))?;
        Ok(Expr::Aggregate(place_in(&mut self.scope.aggregates, aggregate)))
    }

    pub(super) fn aggregate(&mut self, call: &Call<'a>, fold: Fold) -> Result<Aggregate> {
        let is_distinct = call.is_distinct || call.name == "APPROX_COUNT_DISTINCT";
        call.expect(match fold {
            Fold::Count => usize::from(is_distinct)..=usize::MAX,
            Fold::List => 1..=2,
            _ => 1..=1,
        })?;
        Ok(Aggregate {
            fold,
            arguments: self.expressions(call.arguments.iter().copied())?,
            is_distinct,
            filter: call.filter.map(|filter| self.expression(filter)).transpose()?,
            order: self.sort_keys(call.within_group)?,
        })
    }

    fn scalar_call(&mut self, call: &Call<'a>) -> Result<Expr> {
        call.expect_no_aggregate_clause()?;
        let arguments = call.arguments.as_slice();
        let now = |kind| {
            let digits = arguments.first().map_or(Ok(9), |digits| literal::count(digits, &call.name))?;
            call.expect(0..=1).map(|()| Expr::apply(Operator::Now(Type::Moment(kind, digits.min(9) as u32)), []))
        };
        let unit = || call.expect(3..=3).and_then(|()| Unit::parse_length(&arguments[0].to_string()));
        let (operator, arity) = match call.name.as_str() {
            "COALESCE" => (Operator::Coalesce, 1..=usize::MAX),
            "NULLIF" => (Operator::NullIf, 2..=2),
            "YEAR" | "QUARTER" | "MONTH" | "WEEK" | "DAYOFYEAR" | "DAYOFMONTH" | "DAYOFWEEK" | "HOUR" | "MINUTE"
            | "SECOND" => (Strict::Extract(Unit::parse(&call.name)?).into(), 1..=1),
            "MOD" => {
                return call
                    .expect(2..=2)
                    .and_then(|()| self.link(arguments[0], Link::Arithmetic(Arithmetic::Remainder), arguments[1]));
            }
            "TIMESTAMPADD" => {
                return unit().and_then(|unit| self.link(arguments[2], Link::TimestampAdd(unit), arguments[1]));
            }
            "TIMESTAMPDIFF" => return self.apply(Strict::Difference(unit()?), arguments[1..].iter().copied()),
            "CURRENT_TIMESTAMP" | "LOCALTIMESTAMP" => return now(MomentKind::Timestamp),
            "CURRENT_TIME" | "LOCALTIME" => return now(MomentKind::Time),
            "CURRENT_DATE" => return now(MomentKind::Date),
            "RPATH" => return self.path(call, None),
            "RPATH_STRING" => return self.path(call, Some(Type::Varchar(None))),
            "RPATH_INT" => return self.path(call, Some(Type::Integer { bits: 32 })),
            "RPATH_LONG" | "RPATH_DATE" => return self.path(call, Some(Type::Integer { bits: 64 })),
            "RPATH_FLOAT" => return self.path(call, Some(Type::Real)),
            "RPATH_DOUBLE" => return self.path(call, Some(Type::Double)),
            name if super::window::function(name).is_some() => fail!("{name} needs OVER"),
            name => return self.function(name, arguments.iter().copied()),
        };
        call.expect(arity)?;
        self.apply(operator, arguments.iter().copied())
    }

    fn link(&mut self, first: &'a Sql, link: Link, second: &'a Sql) -> Result<Expr> {
        Ok(Expr::Chain(Box::new(self.expression(first)?), vec![(link, self.expression(second)?)]))
    }

    fn path(&mut self, call: &Call<'a>, to: Option<Type>) -> Result<Expr> {
        call.expect(2..=2)?;
        let Some(text) = literal::text(call.arguments[1]) else { fail!("{} needs its path in quotes", call.name) };
        let place = intern(&mut self.path_places, &mut self.tables.paths, text, |text| {
            RecordPath::parse(text).map_err(|error| Error::new(format!("invalid path {}: {error}", quote(text))))
        })?;
        self.apply(Strict::Path(place, to), [call.arguments[0]])
    }

    pub(super) fn function(&mut self, name: &str, arguments: impl IntoIterator<Item = &'a Sql>) -> Result<Expr> {
        resolve(name, self.expressions(arguments)?)
    }
}

pub fn resolve(name: &str, arguments: Vec<Expr>) -> Result<Expr> {
    let Some(function) = functions::all().find(|function| function.name == name) else {
        let known = functions::all().map(|function| function.name).filter(|name| !name.contains(' '));
        fail!("unknown function {}{}", quote(name), did_you_mean(name, known));
    };
    check_arity(name, &function.arity, arguments.len())?;
    Ok(Expr::apply(Strict::Call(function), arguments))
}

fn check_arity(name: &str, arity: &RangeInclusive<usize>, count: usize) -> Result<()> {
    match (*arity.start(), *arity.end()) {
        _ if arity.contains(&count) => Ok(()),
        (1, 1) => fail!("{name} takes 1 argument, not {count}"),
        (_, usize::MAX) => fail!("{name} needs an argument"),
        (least, most) if least == most => fail!("{name} takes {least} arguments, not {count}"),
        (least, most) => fail!("{name} takes {least} to {most} arguments, not {count}"),
    }
}
