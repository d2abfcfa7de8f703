//! Trees whose generated code could trip a lint that the user's own words do not.

use trees::behavior_tree;

behavior_tree! {
    /// Uses neither its context nor its event's binding.
    #[derive(Debug)]
    pub struct Unused(_world: &mut u8) { running on Option<u8> { Some(_level) => success, None => failure } }

    /// Warns only where it is used.
    #[deprecated]
    #[derive(Debug)]
    pub struct Old { running }
}
