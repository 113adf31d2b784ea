variable "gateways" { type = number }
variable "first_active" { type = number }

resource "aws_vpc" "main" {
  cidr_block = "10.50.0.0/16"
}

resource "aws_subnet" "edge" {
  vpc_id            = aws_vpc.main.id
  cidr_block        = "10.50.1.0/24"
  availability_zone = "us-west-2a"
}

resource "aws_instance" "gateway" {
  count         = var.gateways
  ami           = "ami-0a1b2c3d4e5f60718"
  instance_type = "c5.large"
  subnet_id     = aws_subnet.edge.id
  tags          = { Name = "gateway-${count.index}" }
}

module "address" {
  source      = "./modules/address"
  count       = 4
  instance_id = aws_instance.gateway[count.index + var.first_active].id
}
