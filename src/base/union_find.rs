//! Union-find (Tarjan and van Leeuwen, "Worst-Case Analysis of Set Union Algorithms", 1984) with path
//! splitting, over the numbers from 0.
//!
//! Invariant: no member is below its parent, so the root of a set is its lowest member, whatever the
//! order of the unions.

use super::memory::{self, AllocResult, Growable};

pub struct UnionFind {
    parents: Vec<u32>,
}

impl UnionFind {
    /// `count` sets of one.
    pub fn new(count: u32) -> AllocResult<Self> {
        Ok(Self { parents: memory::collected(0..count)? })
    }

    /// Adds sets of one until there are `count` members.
    pub fn extend_to(&mut self, count: u32) -> AllocResult {
        (self.parents.len() as u32..count).try_for_each(|member| self.parents.try_push(member))
    }

    pub fn heap_bytes(&self) -> usize {
        self.parents.heap_bytes()
    }

    pub fn find(&mut self, mut member: u32) -> u32 {
        loop {
            let parent = self.parents[member as usize];
            if parent == member {
                return member;
            }
            self.parents[member as usize] = self.parents[parent as usize];
            member = parent;
        }
    }

    pub fn union(&mut self, one: u32, other: u32) {
        let (one, other) = (self.find(one), self.find(other));
        self.parents[one.max(other) as usize] = one.min(other);
    }

    /// Numbers the sets from 0, in the order of their roots, and gives each member's number.
    pub fn into_labels(self) -> Vec<u32> {
        let mut labels = self.parents;
        let mut count = 0;
        for member in 0..labels.len() {
            // A parent is never above its child, so it has its label already.
            let parent = labels[member] as usize;
            labels[member] = if parent == member { count } else { labels[parent] };
            count += u32::from(parent == member);
        }
        labels
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_agrees_with_relabelling_every_member() {
        let mut random = fastrand::Rng::with_seed(1);
        for count in 1..80 {
            let mut sets = UnionFind::new(count).unwrap();
            let mut lowest: Vec<u32> = (0..count).collect();
            for _ in 0..count * 2 / 3 {
                let (one, other) = (random.u32(..count), random.u32(..count));
                sets.union(one, other);
                let roots = [lowest[one as usize], lowest[other as usize]];
                let joined = lowest.iter_mut().filter(|root| roots.contains(root));
                joined.for_each(|root| *root = roots[0].min(roots[1]));
            }
            assert!((0..count).all(|member| sets.find(member) == lowest[member as usize]));
            let roots_below = |&root: &u32| (0..root).filter(|&m| lowest[m as usize] == m).count();
            let expected: Vec<u32> = lowest.iter().map(|root| roots_below(root) as u32).collect();
            assert_eq!(sets.into_labels(), expected);
        }
    }
}
