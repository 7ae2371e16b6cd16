//! The local tree of a sweep, as a binary forest whose vertices know their clades.
//!
//! A node with more than two children gets a balanced tree of joints, so that moving one child of
//! a polytomy makes O(log k) new clades. A sample's node has its leaf as a permanent child, so an
//! ancestral sample is no special case. Only nodes that have edges take up a vertex.

use super::builder::{Builder, EMPTY};

const NONE: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct Vertex {
    /// The branch above it lasts from `time` to `top`, which are equal if it has none.
    time: f64,
    top: f64,
    /// The span swept when the branch last gave area to its clade.
    since: f64,
    parent: u32,
    children: [u32; 2],
    clade: u32,
    /// For a joint, the number of its node's children that hang from it; for others, 1.
    load: u32,
    /// The number of children that an update has still to visit.
    waiting: u8,
    /// Its clade may be out of date.
    stale: bool,
    /// It is on a path that an update will climb.
    marked: bool,
}

impl Vertex {
    fn new(time: f64) -> Self {
        Self {
            time,
            top: time,
            since: 0.0,
            parent: NONE,
            children: [NONE; 2],
            clade: EMPTY,
            load: 1,
            waiting: 0,
            stale: false,
            marked: false,
        }
    }

    fn is_joint(&self) -> bool {
        self.load > 1
    }
}

pub struct Forest<'a> {
    pub builder: Builder<'a>,
    node_times: &'a [f64],
    vertex_of: Vec<u32>,
    /// The leaves come first.
    vertices: Vec<Vertex>,
    free: Vec<u32>,
    /// The vertices whose children have changed since the last update.
    touched: Vec<u32>,
    /// The vertex at which all leaves last met.
    root: u32,
    swept: f64,
}

impl<'a> Forest<'a> {
    /// A forest with no edges, whose leaves hang from `leaf_nodes`.
    pub fn new(builder: Builder<'a>, node_times: &'a [f64], leaf_nodes: &[u32]) -> Self {
        let leaf = |clade| Vertex { clade, ..Vertex::new(0.0) };
        let mut forest = Self {
            builder,
            node_times,
            vertex_of: vec![NONE; node_times.len()],
            vertices: (0..leaf_nodes.len() as u32).map(leaf).collect(),
            free: Vec::new(),
            touched: Vec::new(),
            root: NONE,
            swept: 0.0,
        };
        for (leaf, &node) in (0..).zip(leaf_nodes) {
            let vertex = forest.vertex_for(node as usize);
            forest.attach(leaf, vertex);
        }
        forest
    }

    fn at(&mut self, vertex: u32) -> &mut Vertex {
        &mut self.vertices[vertex as usize]
    }

    fn clade_of(&self, vertex: u32) -> u32 {
        self.vertices.get(vertex as usize).map_or(EMPTY, |vertex| vertex.clade)
    }

    fn allocate(&mut self, vertex: Vertex) -> u32 {
        let Some(place) = self.free.pop() else {
            self.vertices.push(vertex);
            return self.vertices.len() as u32 - 1;
        };
        // A stale vertex is still listed in `touched`.
        *self.at(place) = Vertex { stale: self.at(place).stale, ..vertex };
        place
    }

    fn release(&mut self, vertex: u32) {
        *self.at(vertex) = Vertex { stale: self.at(vertex).stale, ..Vertex::new(0.0) };
        self.free.push(vertex);
    }

    fn vertex_for(&mut self, node: usize) -> u32 {
        if self.vertex_of[node] == NONE {
            self.vertex_of[node] = self.allocate(Vertex::new(self.node_times[node]));
        }
        self.vertex_of[node]
    }

    fn touch(&mut self, vertex: u32) {
        if !std::mem::replace(&mut self.at(vertex).stale, true) {
            self.touched.push(vertex);
        }
    }

    fn replace_child(&mut self, parent: u32, old: u32, new: u32) {
        let children = &mut self.at(parent).children;
        children[usize::from(children[0] != old)] = new;
        if new != NONE {
            self.at(new).parent = parent;
        }
    }

    fn attach(&mut self, child: u32, mut parent: u32) {
        while !self.at(parent).children.contains(&NONE) {
            let [a, b] = self.at(parent).children;
            let lighter = if self.at(a).load <= self.at(b).load { a } else { b };
            if self.at(lighter).is_joint() {
                self.at(lighter).load += 1;
                parent = lighter;
            } else {
                let (clade, time) = (self.at(lighter).clade, self.at(parent).time);
                let joint = self.allocate(Vertex { clade, load: 2, ..Vertex::new(time) });
                self.replace_child(parent, lighter, joint);
                self.replace_child(joint, NONE, lighter);
                parent = joint;
            }
        }
        self.replace_child(parent, NONE, child);
        self.touch(parent);
    }

    fn detach(&mut self, child: u32) {
        let parent = std::mem::replace(&mut self.at(child).parent, NONE);
        if !self.at(parent).is_joint() {
            self.replace_child(parent, child, NONE);
            return self.touch(parent);
        }
        let Vertex { parent: mut above, children: [a, b], .. } = *self.at(parent);
        self.replace_child(above, parent, if a == child { b } else { a });
        self.release(parent);
        self.touch(above);
        while self.at(above).is_joint() {
            self.at(above).load -= 1;
            above = self.at(above).parent;
        }
    }

    /// Gives a vertex's clade the area that its branch has gained.
    fn settle(&mut self, vertex: u32) {
        let swept = self.swept;
        let Vertex { clade, time, top, since, .. } = *self.at(vertex);
        if top > time && swept > since {
            self.builder.add_branch(clade, swept - since, time..top);
        }
        self.at(vertex).since = swept;
    }

    pub fn insert_edge(&mut self, parent: usize, child: usize) {
        let (upper, lower) = (self.vertex_for(parent), self.vertex_for(child));
        (self.at(lower).top, self.at(lower).since) = (self.node_times[parent], self.swept);
        self.attach(lower, upper);
    }

    pub fn remove_edge(&mut self, parent: usize, child: usize) {
        let lower = self.vertex_of[child];
        self.settle(lower);
        self.at(lower).top = self.at(lower).time;
        self.detach(lower);
        for node in [parent, child] {
            let vertex = self.vertex_of[node];
            if self.at(vertex).parent == NONE && self.at(vertex).children == [NONE; 2] {
                self.vertex_of[node] = NONE;
                self.release(vertex);
            }
        }
    }

    /// Counts the tree as it now stands, over `span`.
    pub fn advance(&mut self, span: f64) {
        self.update_clades();
        let root = self.vertices.get(self.root as usize).filter(|root| self.is_root(root));
        self.builder.graph.coverage.add_tree(span, root.map(|root| root.time));
        self.swept += span;
    }

    fn is_root(&self, vertex: &Vertex) -> bool {
        self.builder.is_everyone(vertex.clade)
            && vertex.children.iter().all(|&child| self.clade_of(child) != EMPTY)
    }

    /// Revisits the ancestors of the touched vertices, each after all its children.
    fn update_clades(&mut self) {
        let mut touched = std::mem::take(&mut self.touched);
        for &start in &touched {
            let mut vertex = start;
            while !std::mem::replace(&mut self.at(vertex).marked, true)
                && self.at(vertex).parent != NONE
            {
                vertex = self.at(vertex).parent;
                self.at(vertex).waiting += 1;
            }
        }
        for mut vertex in touched.drain(..) {
            while self.at(vertex).marked && self.at(vertex).waiting == 0 {
                self.at(vertex).marked = false;
                let changed =
                    std::mem::take(&mut self.at(vertex).stale) && self.update_clade(vertex);
                vertex = self.at(vertex).parent;
                let Some(parent) = self.vertices.get_mut(vertex as usize) else { break };
                parent.waiting -= 1;
                parent.stale |= changed;
            }
        }
        self.touched = touched;
    }

    fn update_clade(&mut self, vertex: u32) -> bool {
        let [a, b] = self.at(vertex).children.map(|child| self.clade_of(child));
        let clade = self.builder.union(a, b);
        if a != EMPTY && b != EMPTY && self.builder.is_everyone(clade) {
            self.root = vertex;
        }
        let changed = clade != self.at(vertex).clade;
        if changed {
            self.settle(vertex);
            self.at(vertex).clade = clade;
        }
        changed
    }

    /// Hands over the graph. The next one builds the clades of its first tree anew.
    pub fn finish(&mut self, done: f64) -> super::CladeGraph {
        for vertex in self.builder.graph.leaves() as u32..self.vertices.len() as u32 {
            self.settle(vertex);
            (self.at(vertex).clade, self.at(vertex).since) = (EMPTY, 0.0);
            self.touch(vertex);
        }
        self.swept = 0.0;
        self.builder.finish(done)
    }
}
