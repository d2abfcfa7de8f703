//! A loaded tree has all its memory when it is spawned.

use bt_file_tests::{Gate, TakeTurns};
use bt_loader::Catalogue;
use bt_runtime::files::FileNode;
use bt_runtime::{Action, Status};

#[derive(FileNode)]
#[bt(ports(label: &String, total: &mut u32))]
struct Count {
    ticks: u8,
}

impl Action<(&mut (), &String, &mut u32)> for Count {
    fn tick(&mut self, ((), label, total): &mut (&mut (), &String, &mut u32)) -> Status {
        **total += u32::from(*label == "text");
        self.ticks -= 1;
        if self.ticks == 0 { Status::Success } else { Status::Running }
    }
}

#[test]
fn ticks_and_halts_allocate_nothing() {
    let text = "
        variables: {label: text, ticks: 2, laps: 0}
        root:
          type: Gate
          isMatch: false
          node:
            type: TakeTurns
            nodes:
              - {type: Count, ticks: '{ticks}', label: '{label}', total: '{total}'}
              - type: parallel
                nodes:
                  - {type: Count, ticks: 3, label: '{label}', total: '{total}'}
                  - {type: modify, variable: laps, operation: add, value: '{ticks}'}
                  - {type: condition, test: \"{label} == 'text'\"}";
    let catalogue = Catalogue::new().leaf::<Count>().control::<Gate>().control::<TakeTurns>();
    let mut tree = catalogue.load_text("a.yml", text).unwrap().spawn();
    let counted = allocation_counter::measure(|| {
        for _ in 0..11 {
            tree.tick(&mut ());
        }
        tree.halt(&mut ());
    });
    assert_eq!((counted.count_total, tree.get("total")), (0, Ok(&11_u32)));
}
