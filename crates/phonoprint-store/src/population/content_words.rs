//! Telling the words that say what a text is about from those that any text has.

use std::collections::BTreeSet;

use super::habits::Tally;

/// A word is common if it is at least one in this many of the background's.
const COMMON_ONE_IN: f64 = 1000.0;
/// English function words that may be rarer than that, without their apostrophes.
const FUNCTION_WORDS: &str = "above across actually after again against ah ahead almost along already \
    also although always am among another any anybody anyone anything anyway around arent basically before \
    behind being below between both cant could couldnt definitely didnt doesnt down during each either else \
    enough especially even ever every everybody everyone everything exactly except few gosh hadnt hasnt \
    havent her herself hes him himself his hmm however id ill inside instead into isnt itself lets may maybe \
    might mine must myself neither never nobody none nor nothing off often once only others ours ourselves \
    outside over own perhaps probably quite rather several shall shes should shouldnt since somebody someone \
    sometimes still such sure than theirs themselves these theyd theyll theyve those though through till \
    toward towards under unless until upon us usually wasnt werent weve whatever whats whenever whereas \
    wherever whether which while who whom whose why will within without wont wouldnt wow yep yes yet youd \
    youll your yours yourself youve";

/// The words that are common in a background.
pub(crate) fn common_words(background: &Tally) -> BTreeSet<String> {
    let least = background.words() / COMMON_ONE_IN;
    let common = background
        .tokens
        .iter()
        .filter(|&(_, &count)| count >= least);
    common.map(|(word, _)| word.clone()).collect()
}

/// Whether a token is a word that is neither common nor a function word.
pub(crate) fn is_content(token: &str, common: &BTreeSet<String>) -> bool {
    let plain: String = token
        .to_lowercase()
        .matches(char::is_alphanumeric)
        .collect();
    !token.starts_with('<')
        && !common.contains(token)
        && !FUNCTION_WORDS.split(' ').any(|word| word == plain)
}
