"""The toolbox: trees, CSS, colours and addresses. It holds no step of the chain."""
