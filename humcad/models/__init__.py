"""Model files, network layers and Viterbi decoding. Knows no music."""
