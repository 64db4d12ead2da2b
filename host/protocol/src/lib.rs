//! Bits, Huffman coding, deltas, the channel and demos.
