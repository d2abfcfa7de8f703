//! A tree's own variables: typed, used by name, and open to the code around the tree.

use bt_runtime::{Status, behavior_tree};

behavior_tree! {
    struct Game {
        let score: u32;
        let bonus: u32 = 10;
        sequence {
            action(score = 100),
            action(println!("the score is set to {score}")),
            action(score += bonus),
            action(println!("raised by {bonus}, it is {score}")),
            condition(score == 110),
        }
    }
}

fn main() {
    let mut game = Game::new();
    let status = game.tick();
    println!("equal to 110? {status:?}");
    assert_eq!((status, game.blackboard().score), (Status::Success, 110));

    game.blackboard_mut().bonus = 25;
    let status = game.tick();
    println!("equal to 110? {status:?}");
    assert_eq!((status, game.blackboard().score), (Status::Failure, 125));
}

#[test]
fn runs() {
    main();
}
