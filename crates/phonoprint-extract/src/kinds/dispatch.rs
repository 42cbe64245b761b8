//! The macros that make enums of the lists in `registry.rs`, and pass each call on to the variant's own
//! [`Encoder`](super::kind::Encoder) or [`Kind`](super::kind::Kind).

/// Makes `Form` and `Features`. Beside the encoders, they have the measures of a side's condition.
macro_rules! encoders {
    ($($form:ident $(($binding:ident: $options:ty))? => $encoder:ty,)*) => {
        use std::any::Any;
        use std::collections::BTreeMap;
        use std::sync::Arc;

        use phonoprint_error::{Error, Result};
        use score_fusion::Measures;
        use serde::{Deserialize, Serialize};

        use super::item::Readings;
        use super::kind::{About, Encoder, Material};
        use crate::spec::stream::StreamSpec;

        /// What is made of a side's material: an encoder with its options, or measures.
        #[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
        #[serde(rename_all = "kebab-case")]
        pub enum Form {
            $(#[doc = stringify!($encoder)] $form $(($options))?,)*
            /// Measures of how it was recorded.
            Signal,
            /// Measures of how its words were typed.
            Style,
        }

        /// One view of one side.
        #[derive(Clone, Serialize, Deserialize)]
        #[serde(rename_all = "kebab-case")]
        pub enum Features {
            $(#[doc = stringify!($encoder)] $form(Arc<$encoder>),)*
            /// Measures of its condition.
            Measures(Arc<Measures>),
        }

        /// The way between an encoder's own options and its `Form`.
        trait Listed: Encoder {
            fn form(options: Self::Options) -> Form;
        }

        $(impl Listed for $encoder {
            #[allow(unused_parens, reason = "they are the options of an encoder that has none")]
            fn form(($($binding)?): Self::Options) -> Form {
                Form::$form $(($binding))?
            }
        })*

        impl Form {
            pub(crate) fn about(&self) -> About {
                match self {
                    $(Self::$form { .. } => <$encoder>::ABOUT,)*
                    Self::Signal | Self::Style => About::NO_AMOUNT,
                }
            }

            /// The encoder's options, if they are a `T`.
            pub(crate) fn options<T: 'static>(&self) -> Option<&T> {
                let options: &dyn Any = match self {
                    $($(Self::$form($binding) => $binding,)?)*
                    _ => &(),
                };
                options.downcast_ref()
            }

            pub(crate) fn encode(&self, material: &Material) -> Result<Option<Features>> {
                Ok(match self {
                    $(Self::$form { .. } => <$encoder>::encode(material, self.own_options()?)?
                        .map(|features| Features::$form(Arc::new(features))),)*
                    Self::Signal | Self::Style => None,
                })
            }

            pub(crate) fn for_explanations(&self) -> Option<Self> {
                match self {
                    $(Self::$form { .. } => <$encoder>::for_explanations(self.options()?).map(<$encoder>::form),)*
                    Self::Signal | Self::Style => None,
                }
            }

            pub(crate) fn unpack(&self, bytes: &[u8]) -> Option<Features> {
                Some(match self {
                    $(Self::$form { .. } => Features::$form(Arc::new(<$encoder>::unpack(bytes)?)),)*
                    Self::Signal | Self::Style => Features::Measures(rmp_serde::from_slice(bytes).ok()?),
                })
            }

            /// The plain values of a side that has these `features` in this form.
            pub fn readings(&self, features: &Features) -> Result<Vec<Readings>> {
                Ok(match features {
                    $(Features::$form(own) => own.readings(self.own_options()?),)*
                    Features::Measures(_) => Vec::new(),
                })
            }

            /// What the reader of an explanation must know of this form of a stream.
            pub fn note(&self, stream: &StreamSpec) -> Option<String> {
                match self {
                    $(Self::$form { .. } => <$encoder>::note(stream),)*
                    Self::Signal | Self::Style => None,
                }
            }

            fn own_options<T: 'static>(&self) -> Result<&T> {
                self.options().ok_or_else(mismatch)
            }
        }

        impl Features {
            /// The features, which must be a `T`.
            pub fn get<T: Send + Sync + 'static>(self) -> Result<Arc<T>> {
                let own: Arc<dyn Any + Send + Sync> = match self {
                    $(Self::$form(own) => own,)*
                    Self::Measures(own) => own,
                };
                own.downcast().map_err(|_| mismatch())
            }

            /// How often each token occurs, without the sentence markers.
            pub fn token_counts(&self) -> BTreeMap<String, f64> {
                match self {
                    $(Self::$form(own) => own.token_counts(),)*
                    Self::Measures(_) => BTreeMap::new(),
                }
            }

            /// The counts of its tokens and of their pairs, if it has tokens.
            pub fn as_counts(&self) -> Option<Arc<ngram_counts::Counts>> {
                match self {
                    $(Self::$form(own) => own.clone().as_counts(),)*
                    Self::Measures(_) => None,
                }
            }

            /// The two parts of it that are least alike, if several people seem to speak.
            pub fn halves(&self) -> Vec<Self> {
                match self {
                    $(Self::$form(own) => own.halves().iter().cloned().map(Self::$form).collect(),)*
                    Self::Measures(_) => Vec::new(),
                }
            }

            /// How many people speak in it, if it can tell.
            pub fn voices(&self) -> Option<usize> {
                match self {
                    $(Self::$form(own) => own.voices(),)*
                    Self::Measures(_) => None,
                }
            }

            pub(crate) fn speech(&self) -> f64 {
                match self {
                    $(Self::$form(own) => own.speech(),)*
                    Self::Measures(_) => 1.0,
                }
            }

            pub(crate) fn bytes(&self) -> usize {
                match self {
                    $(Self::$form(own) => Encoder::bytes(&**own),)*
                    Self::Measures(own) => size_of_val(&own.values[..]),
                }
            }

            pub(crate) fn pack(&self) -> Vec<u8> {
                match self {
                    $(Self::$form(own) => own.pack(),)*
                    Self::Measures(own) => rmp_serde::to_vec(own).expect("measures are plain data"),
                }
            }
        }

        fn mismatch() -> Error {
            Error::setup("a side's features are not of the kind that the system reads")
        }
    };
}

/// Makes `FeatureSpec`, `Fitted` and `KINDS`.
macro_rules! kinds {
    ($($name:ident => $kind:ty,)*) => {
        use ngram_counts::Row;

        use super::item::Item;
        use super::kind::{Background, Kind, Trial};
        use super::table::KindTable;

        /// A kind of evidence, with what it has read from a system's keys.
        #[derive(Debug, Clone, PartialEq)]
        pub enum FeatureSpec {
            $(#[doc = stringify!($kind)] $name(<$kind as Kind>::Settings),)*
        }

        /// A kind of evidence, as it is fitted on a background.
        #[derive(Clone, Serialize, Deserialize)]
        #[serde(rename_all = "kebab-case")]
        pub enum Fitted {
            $(#[doc = stringify!($kind)] $name(Arc<$kind>),)*
        }

        pub(super) const KINDS: &[KindTable<FeatureSpec>] = &[$(
            KindTable::of::<$kind>(|system, stream| <$kind>::read_system(system, stream).map(FeatureSpec::$name)),
        )*];

        impl FeatureSpec {
            /// The settings, if they are a `T`.
            pub fn get<T: 'static>(&self) -> Option<&T> {
                match self { $(Self::$name(own) => (own as &dyn Any).downcast_ref(),)* }
            }

            /// The form that it reads, and the highest order of n-grams in that.
            pub(crate) fn form_and_order(&self) -> (Form, usize) {
                match self {$(
                    Self::$name(own) => {
                        (<$kind as Kind>::Encoder::form(<$kind>::options(own)), <$kind as Kind>::order(own))
                    }
                )*}
            }

            /// Fits it on the sides of these `names`, whose features `load` gives.
            pub(crate) fn fit(&self, names: &[&str], load: impl Fn(usize) -> Result<Features> + Sync) -> Result<Fitted> {
                match self {$(
                    Self::$name(own) => {
                        let background = Background { names, get: &|side| load(side)?.get() };
                        Ok(Fitted::$name(Arc::new(<$kind as Kind>::fit(own, &background)?)))
                    }
                )*}
            }
        }

        impl Fitted {
            /// What is fitted, which must be a `T`.
            pub fn get<T: Send + Sync + 'static>(&self) -> Result<Arc<T>> {
                let own: Arc<dyn Any + Send + Sync> = match self { $(Self::$name(own) => own.clone(),)* };
                own.downcast().map_err(|_| mismatch())
            }

            /// The length of a row.
            pub fn columns(&self) -> usize {
                match self { $(Self::$name(own) => Kind::columns(&**own),)* }
            }

            pub(crate) fn name(&self) -> &'static str {
                match self { $(Self::$name(_) => <$kind>::NAME,)* }
            }

            pub(crate) fn row(&self, features: Features) -> Result<Row> {
                match self { $(Self::$name(own) => own.row(&*features.get()?),)* }
            }

            pub(crate) fn explain(
                &self,
                form: &Form,
                known: Vec<Features>,
                test: Features,
                contributions: &[f64],
                slopes: Option<&[f64]>,
            ) -> Result<Option<Vec<Item>>> {
                match self {$(
                    Self::$name(own) => {
                        let known = known.into_iter().map(Features::get).collect::<Result<_>>()?;
                        let trial = Trial { options: form.own_options()?, known, test: test.get()?, slopes };
                        own.explain(&trial, contributions)
                    }
                )*}
            }
        }
    };
}

pub(super) use {encoders, kinds};
