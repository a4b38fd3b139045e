"""The live Tistory blog: what it shows a visitor, and so which version of a post moves."""
