//! From one view of a side to an unscaled vector.

use std::sync::Arc;

use feature_norm::Matrix;
use ngram_counts::{Row, Vocabulary};
use phonoprint_acoustic::{
    Cepstral, CepstralSettings, Mllr, MllrSettings, Prosody, ProsodySettings,
};
use phonoprint_extract::{Content, Form, Needs, Side, Stream, View};
use phonoprint_settings::Section;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::acoustic;
use super::matrices::Stack;
use super::ngrams::NgramRecipe;
use crate::{Context, Error, Result};

pub(super) struct SourceRecipe {
    pub view: View,
    kind: Kind,
}

enum Kind {
    Ngrams(NgramRecipe),
    Outside,
    Supervector(CepstralSettings),
    Mllr(MllrSettings),
    Prosody(ProsodySettings),
}

impl SourceRecipe {
    pub fn read(section: &mut Section, stream: &Stream) -> phonoprint_settings::Result<Self> {
        let (form, kind) = match stream.content() {
            Content::Vectors => (Form::Vector, Kind::Outside),
            Content::Cepstra => (
                Form::Frames,
                Kind::Supervector(acoustic::cepstral_settings(section)?),
            ),
            Content::ClassedCepstra => {
                (Form::Frames, Kind::Mllr(acoustic::mllr_settings(section)?))
            }
            Content::Syllables => (
                Form::Syllables,
                Kind::Prosody(acoustic::prosody_settings(section)?),
            ),
            _ => {
                let ngrams = NgramRecipe::read(section, stream)?;
                return Ok(Self {
                    view: ngrams.view.clone(),
                    kind: Kind::Ngrams(ngrams),
                });
            }
        };
        Ok(Self {
            view: View::new(&stream.name, form),
            kind,
        })
    }

    pub fn needs(&self, needs: &mut Needs) {
        match &self.kind {
            Kind::Ngrams(ngrams) => ngrams.needs(needs),
            _ => needs.add(&self.view, 0),
        }
    }

    pub fn fit(&self, background: &[Side], context: &Context) -> Result<Source> {
        let view = &self.view;
        let fitted = match &self.kind {
            Kind::Ngrams(ngrams) => Fitted::Ngrams(ngrams.fit(background, context)?),
            Kind::Outside => {
                let (mut columns, mut is_fixed) = (1, true);
                for side in background {
                    let vector = side.vector(view)?;
                    let own = vector
                        .dimensions
                        .unwrap_or(vector.columns.last().map_or(0, |&last| last as usize + 1));
                    (columns, is_fixed) =
                        (columns.max(own), is_fixed && vector.dimensions.is_some());
                }
                Fitted::Outside { columns, is_fixed }
            }
            Kind::Supervector(settings) => {
                Fitted::Supervector(acoustic::fit_cepstral(settings, view, background, context)?)
            }
            Kind::Mllr(settings) => {
                Fitted::Mllr(
                    context.once(format!("{settings:?} {view:?}"), background, || {
                        Mllr::fit(
                            settings,
                            background.iter().map(|side| Ok(side.frames(view)?)),
                        )
                    })?,
                )
            }
            Kind::Prosody(settings) => Fitted::Prosody(context.once(
                format!("{settings:?} {view:?}"),
                background,
                || {
                    Prosody::fit(
                        settings,
                        background.iter().map(|side| Ok(side.syllables(view)?)),
                    )
                },
            )?),
        };
        Ok(Source {
            view: view.clone(),
            fitted,
        })
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct Source {
    pub view: View,
    fitted: Fitted,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Fitted {
    Ngrams(Arc<Vocabulary>),
    /// Sparse files fix no length, so columns past the background's last are dropped.
    Outside {
        columns: usize,
        is_fixed: bool,
    },
    Supervector(Arc<Cepstral>),
    Mllr(Arc<Mllr>),
    Prosody(Arc<Prosody>),
}

impl Source {
    pub fn vocabulary(&self) -> Option<&Vocabulary> {
        match &self.fitted {
            Fitted::Ngrams(vocabulary) => Some(vocabulary),
            _ => None,
        }
    }

    pub fn columns(&self) -> usize {
        match &self.fitted {
            Fitted::Ngrams(vocabulary) => vocabulary.len(),
            Fitted::Outside { columns, .. } => *columns,
            Fitted::Supervector(model) => model.dimension(),
            Fitted::Mllr(model) => model.dimension(),
            Fitted::Prosody(model) => model.dimension(),
        }
    }

    /// A row for each side.
    pub fn matrix(&self, sides: &[Side]) -> Result<Matrix> {
        let mut stack = Stack::new(self.columns());
        for sides in sides.chunks(super::SIDES_AT_ONCE) {
            let rows: Vec<Row> = sides
                .par_iter()
                .map(|side| self.row(side))
                .collect::<Result<_>>()?;
            rows.iter().for_each(|row| stack.push([(0, row.view())]));
        }
        Ok(stack.finish())
    }

    fn row(&self, side: &Side) -> Result<Row> {
        let view = &self.view;
        let dense = match &self.fitted {
            Fitted::Ngrams(vocabulary) => return Ok(vocabulary.frequencies(&*side.counts(view)?)),
            &Fitted::Outside { columns, is_fixed } => {
                let vector = side.vector(view)?;
                if let Some(own) = vector.dimensions.filter(|&own| is_fixed && own != columns) {
                    let problem = format!(
                        "has {own} dimensions in stream {:?} where others have {columns}; make them alike",
                        view.stream
                    );
                    return Err(Error::Side {
                        side: side.id.clone(),
                        problem,
                    });
                }
                let kept = vector
                    .columns
                    .partition_point(|&column| (column as usize) < columns);
                return Ok(Row::new(
                    columns,
                    vector.columns[..kept].into(),
                    vector.values[..kept].into(),
                ));
            }
            Fitted::Supervector(model) => model.vector(&*side.frames(view)?)?,
            Fitted::Mllr(model) => model.vector(&*side.frames(view)?)?,
            Fitted::Prosody(model) => model.vector(&*side.syllables(view)?)?,
        };
        let (columns, values) = (0..).zip(dense).filter(|entry| entry.1 != 0.0).unzip();
        Ok(Row::new(self.columns(), columns, values))
    }
}
